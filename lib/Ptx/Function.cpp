//===- Function.cpp - The statements of one PTX function ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Function.h"
#include "launchcheck/Rules/Text.h"
#include <charconv>

using namespace launchcheck;
using namespace launchcheck::ptx;

std::string Statement::mnemonic() const {
  std::string Text;
  for (size_t I = Opcode; I < Operands; ++I)
    Text += Tokens[I].Text;
  return Text;
}

bool Statement::has(std::string_view Modifier) const {
  for (size_t I = Opcode + 1; I < Operands; ++I)
    if (Tokens[I].Text.substr(0, Tokens[I].Text.find(':')) == Modifier)
      return true;
  return false;
}

const Token &Statement::callee() const {
  // The results come first, in parentheses.
  bool InResults = false;
  for (size_t I = Operands; I < Tokens.size(); ++I) {
    if (Tokens[I].is("(") || Tokens[I].is(")"))
      InResults = Tokens[I].is("(");
    else if (!InResults && !Tokens[I].is(","))
      return Tokens[I];
  }
  return Tokens.back();
}

OperandNames Statement::names() const {
  OperandNames Of;
  std::string_view Name = opcode();
  // An argument is stored to a name of its own.
  bool InResults = Name == "call" ? Tokens[Operands].is("(")
                                  : !isJump() && (!Tokens[Operands].is("[") ||
                                                  has(".param"));
  int Depth = 0;
  for (size_t I = 0; I < Tokens.size(); ++I) {
    const Token &T = Tokens[I];
    Depth += (T.is("{") || T.is("(")) - (T.is("}") || T.is(")"));
    InResults &= Depth || !T.is(",");
    if (T.Kind == Token::Name && I != Opcode)
      (InResults && I > Opcode ? Of.Results : Of.Inputs).push_back(T.Text);
  }
  if (has(".cc"))
    Of.Results.emplace_back(".cc");
  if (Name == "addc" || Name == "subc" || Name == "madc")
    Of.Inputs.emplace_back(".cc");
  return Of;
}

/// Nothing for a literal in any base but 10 and 16, or for one of a float.
static std::optional<int64_t> integerOf(std::string_view Text) {
  Text.remove_suffix(Text.back() == 'U');
  bool IsHex = startsWith(Text, "0x");
  Text.remove_prefix(IsHex ? 2 : 0);
  uint64_t Value = 0;
  if ((!IsHex && Text.size() > 1 && Text[0] == '0') ||
      std::from_chars(Text.begin(), Text.end(), Value, IsHex ? 16 : 10).ptr !=
          Text.end())
    return std::nullopt;
  return Value;
}

static ParsedOperand readOperand(const std::vector<Token> &Tokens, size_t Begin,
                                 size_t End) {
  ParsedOperand Other{{}, std::nullopt, Tokens[Begin].is("["), Begin, End};
  ParsedOperand Plain = Other;
  size_t At = Begin + Other.IsAddress, Last = End - Other.IsAddress;
  if (At < Last && Tokens[At].Kind == Token::Name) {
    Plain.Name = Tokens[At++].Text;
    if (At == Last)
      return Plain;
    if (!Tokens[At++].is("+"))
      return Other;
  }
  bool IsNegative = At < Last && Tokens[At].is("-");
  At += IsNegative;
  if (At + 1 == Last && Tokens[At].Kind == Token::Number)
    Plain.Number = integerOf(Tokens[At].Text);
  if (Plain.Number && IsNegative)
    Plain.Number = -uint64_t(*Plain.Number);
  return Plain.Number ? Plain : Other;
}

std::vector<ParsedOperand> Statement::operands() const {
  std::vector<ParsedOperand> All;
  int Depth = 0;
  for (size_t Begin = Operands, At = Begin; At < Tokens.size(); ++At) {
    const Token &T = Tokens[At];
    Depth += (T.is("{") || T.is("(") || T.is("[")) -
             (T.is("}") || T.is(")") || T.is("]"));
    if (At > Begin && !Depth && (T.is(",") || T.is(";"))) {
      All.push_back(readOperand(Tokens, Begin, At));
      Begin = At + 1;
    }
  }
  return All;
}

Type Statement::type(size_t Back) const {
  if (Operands <= Opcode + 1 + Back)
    return {};
  std::string_view Text = Tokens[Operands - 1 - Back].Text;
  if (Text.size() < 3 || !contains("bsuf", Text.substr(1, 1)) ||
      !isOneOf(Text.substr(2), "8 16 32 64"))
    return {};
  return {Text[1], leadingNumber(Text.substr(2))};
}

bool Statement::isJump() const {
  std::string_view Name = opcode();
  return Name == "bra" || Name == "brx" || Name == "ret" || Name == "exit" ||
         Name == "trap";
}

namespace {
/// What one pair of braces declares.
struct Scope {
  size_t Parent;
  /// To the index of the statement that declares each.
  std::unordered_map<std::string_view, size_t> Labels;
  /// To N for "name<N>", and else to 0.
  std::unordered_map<std::string_view, uint32_t> Names;

  bool declares(std::string_view Name) const {
    if (auto It = Names.find(Name); It != Names.end() && !It->second)
      return true;
    size_t Digits = Name.find_last_not_of("0123456789") + 1;
    auto It = Names.find(Name.substr(0, Digits));
    return Digits < Name.size() && It != Names.end() &&
           leadingNumber(Name.substr(Digits)) < It->second;
  }
};

/// Each method that reads returns false at text that it does not understand.
class FunctionReader {
public:
  explicit FunctionReader(Function &F) : F(F), In(F.Self->Text) {}

  bool read() { return readHead() && readBody() && findTargets(); }

private:
  bool readHead() {
    Token First = In.take(), Last = First;
    // Its results and its attributes come before its name.
    while (In.peek().Text.data() != F.Self->Name.data()) {
      if (In.peek().isLast())
        return false;
      declareIfName(Last = In.take());
    }
    F.Head = textBetween(First, Last);
    In.take();
    if (In.takeIf("(")) {
      for (First = In.peek(); !In.takeIf(")");) {
        if (In.peek().isLast())
          return false;
        declareIfName(Last = In.take());
        F.Parameters = textBetween(First, Last);
      }
    }
    while (!In.takeIf("{"))
      if (!readDirective())
        return false;
    return true;
  }

  bool readDirective() {
    Token Name = In.take();
    if (Name.is(".pragma")) {
      while (In.peek().Kind == Token::String || In.peek().is(","))
        In.take();
      F.Pragmas.push_back(textBetween(Name, In.peek()));
      return In.takeIf(";");
    }
    std::vector<uint32_t> Numbers;
    for (; In.peek().Kind == Token::Number; In.takeIf(","))
      Numbers.push_back(leadingNumber(In.take().Text));
    F.Directives.emplace_back(Name.Text, Numbers);
    return Name.Kind == Token::Directive;
  }

  void declareIfName(const Token &T) {
    if (T.Kind == Token::Name)
      Scopes[Current].Names[T.Text] = 0;
  }

  bool readBody() {
    constexpr size_t MostNesting = 64;
    for (size_t Depth = 0; Depth < MostNesting;) {
      if (In.peek().is(".loc") || In.peek().is(".file")) {
        In.skipLine();
        continue;
      }
      Statement S{Statement::Brace, {In.take()}};
      const Token First = S.Tokens[0];
      if (First.is("{")) {
        Scopes.push_back({Current});
        Current = Scopes.size() - 1;
        ++Depth;
      } else if (First.is("}")) {
        if (!Depth--)
          return In.peek().Kind == Token::End;
        Current = Scopes[Current].Parent;
      } else if (First.Kind == Token::Name && In.peek().is(":")) {
        S.Kind = Statement::Label;
        S.Tokens.push_back(In.take());
        Scopes[Current].Labels[First.Text] = F.Body.size();
      } else if (!readToSemicolon(S)) {
        return false;
      }
      F.Body.push_back(std::move(S));
      ScopeOf.push_back(Current);
    }
    return false;
  }

  bool readToSemicolon(Statement &S) {
    std::vector<Token> &Tokens = S.Tokens;
    while (!Tokens.back().is(";")) {
      if (Tokens.back().isLast())
        return false;
      Tokens.push_back(In.take());
    }
    if (Tokens.size() == 1 || Tokens[0].Kind == Token::Directive) {
      S.Kind = Statement::Declaration;
      if (!Tokens[0].is(".branchtargets") && !Tokens[0].is(".calltargets"))
        declareAll(Tokens);
      return true;
    }
    S.Kind = Statement::Instruction;
    if (Tokens[0].is("@"))
      S.Opcode = Tokens[1].is("!") ? 3 : 2;
    if (S.Opcode >= Tokens.size() || Tokens[S.Opcode].Kind != Token::Name ||
        (S.isGuarded() && Tokens[S.Opcode - 1].Kind != Token::Name))
      return false;
    for (S.Operands = S.Opcode + 1;
         Tokens[S.Operands].Kind == Token::Directive;)
      ++S.Operands;
    for (Token &T : Tokens)
      T.IsFree = T.Kind == Token::Name && &T != &Tokens[S.Opcode] &&
                 !T.is("_") && !T.is("WARP_SZ") && !isDeclared(T.Text);
    return true;
  }

  void declareAll(const std::vector<Token> &Tokens) {
    for (size_t I = 0; I + 1 < Tokens.size(); ++I)
      if (Tokens[I].Kind == Token::Name)
        Scopes[Current].Names[Tokens[I].Text] =
            Tokens[I + 1].is("<") ? leadingNumber(Tokens[I + 2].Text) : 0;
  }

  bool isDeclared(std::string_view Name) const {
    for (size_t At = Current;; At = Scopes[At].Parent) {
      if (Scopes[At].declares(Name))
        return true;
      if (!At)
        return false;
    }
  }

  std::optional<size_t> findLabel(std::string_view Name, size_t From) const {
    for (size_t At = ScopeOf[From];; At = Scopes[At].Parent) {
      if (auto It = Scopes[At].Labels.find(Name); It != Scopes[At].Labels.end())
        return It->second;
      if (!At)
        return std::nullopt;
    }
  }

  /// A label can come after its use, so this waits for the whole body.
  bool findTargets() {
    for (size_t I = 0; I < F.Body.size(); ++I) {
      Statement &S = F.Body[I];
      if (S.opcode() != "bra" && S.opcode() != "brx")
        continue;
      Token &Name = S.Tokens[S.Tokens.size() - 2];
      Name.IsFree = false;
      std::optional<size_t> Label = findLabel(Name.Text, I);
      if (Label && S.opcode() == "bra")
        S.Targets = {*Label};
      else if (!Label || !readTable(*Label + 1, S.Targets))
        return false;
    }
    return true;
  }

  bool readTable(size_t At, std::vector<size_t> &Targets) const {
    if (At == F.Body.size() || !F.Body[At].Tokens[0].is(".branchtargets"))
      return false;
    for (const Token &T : F.Body[At].Tokens) {
      if (T.Kind != Token::Name)
        continue;
      std::optional<size_t> Label = findLabel(T.Text, At);
      if (!Label)
        return false;
      Targets.push_back(*Label);
    }
    return true;
  }

  Function &F;
  Lexer In;
  /// The first is the function's own.
  std::vector<Scope> Scopes{1};
  size_t Current = 0;
  /// For each statement.
  std::vector<size_t> ScopeOf;
};
} // namespace

std::optional<Function> ptx::parseFunction(const Symbol &Defined) {
  Function F;
  F.Self = &Defined;
  return FunctionReader(F).read() ? std::optional(std::move(F)) : std::nullopt;
}
