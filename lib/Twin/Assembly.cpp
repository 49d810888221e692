//===- Assembly.cpp - What inline PTX means for a twin --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Twin/Assembly.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Twin/Lexer.h"
#include <set>

using namespace launchcheck;
using namespace launchcheck::ptx;

/// What "${:uid}" becomes, which makes a label unique.
static constexpr std::string_view UniqueMark = "$$$uid$";

/// Makes one name of an operand with a modifier, such as "${0:x}".
static std::string withPlainOperands(std::string_view Original) {
  std::string Text(Original);
  for (size_t At = 0; (At = Text.find("${", At)) != Text.npos; ++At)
    if (size_t End = Text.find_first_not_of(
            "0123456789:abcdefghijklmnopqrstuvwxyz", At + 2);
        End != Text.npos && Text[End] == '}')
      std::replace_if(
          &Text[At], &Text[End + 1],
          [](char C) { return C == '{' || C == ':' || C == '}'; }, '$');
  return Text;
}

namespace {
/// Inline PTX is no whole function: it may leave a scope open for a later one.
struct Fragment {
  explicit Fragment(std::string_view Original)
      : Text(withPlainOperands(Original)), In(Text) {
    while (!In.peek().isLast())
      readStatement();
    IsUnderstood = In.peek().Kind == Token::End;
  }
  Fragment(const Fragment &) = delete;

  struct Statement {
    /// An opcode or a directive, and its modifiers.
    std::string Mnemonic;
    /// With the predicate.
    std::vector<Token> Operands;
  };
  std::vector<Statement> Statements;
  bool IsUnderstood, DeclaresOutsideBraces = false;

private:
  void readStatement() {
    Statement S;
    Token First = In.take();
    Depth += First.is("{") - First.is("}");
    if (First.is("{") || First.is("}") || First.is(";"))
      return;
    if (In.takeIf(":")) {
      DeclaresOutsideBraces |= Depth <= 0 && !contains(First.Text, UniqueMark);
      return;
    }
    if (First.is("@")) {
      In.takeIf("!");
      S.Operands.push_back(In.take());
      First = In.take();
    }
    DeclaresOutsideBraces |= Depth <= 0 && First.is(".reg");
    for (S.Mnemonic = First.Text; In.peek().Kind == Token::Directive;)
      S.Mnemonic += In.take().Text;
    while (!In.peek().isLast() && !In.takeIf(";"))
      S.Operands.push_back(In.take());
    Statements.push_back(std::move(S));
  }

  std::string Text;
  Lexer In;
  int Depth = 0;
};
} // namespace

Judgement launchcheck::judgeAssembly(std::string_view Text) {
  Fragment Code(Text);
  if (!Code.IsUnderstood)
    return {"has inline PTX that is not understood"};
  Judgement Total;
  std::set<std::string_view> Declared;
  for (const auto &[Mnemonic, Operands] : Code.Statements) {
    bool Declares = startsWith(Mnemonic, ".reg");
    for (const Token &T : Operands)
      // A twin's parameters and stack have other names than its kernel's.
      if (!Declares && containsAny(T.Text, {"_param_", "__local_depot"}))
        Total.add({"has PTX that names its function's parameters or stack"});
    if (!Declares)
      Total.add(judgeInstruction(Mnemonic));
    for (const Token &T : Operands) {
      if (!startsWith(T.Text, "%"))
        continue;
      std::string_view Name = T.Text.substr(1);
      std::string_view Stem =
          Name.substr(0, Name.find_last_not_of("0123456789") + 1);
      // Scopes are not followed, so a declared name must be no index
      // register's.
      bool EndsInId = Name.size() > 1 && Name.substr(Name.size() - 2) == "id";
      if (Declares && !EndsInId && !contains(Name, "cluster"))
        Declared.insert(Name);
      else if (!Declared.count(Name) && !Declared.count(Stem))
        Total.add(judgeSpecialRegister(Name));
    }
  }
  return Total;
}

flow::Access launchcheck::accessOfAssembly(std::string_view Text) {
  flow::Access Total;
  Fragment Code(Text);
  for (const Fragment::Statement &S : Code.Statements)
    Total.add(accessOfInstruction(S.Mnemonic));
  return Total;
}

bool launchcheck::declaresInFunction(std::string_view Text) {
  return Fragment(Text).DeclaresOutsideBraces;
}

bool launchcheck::assemblyNames(std::string_view Text,
                                std::string_view Symbol) {
  Lexer In(Text);
  while (!In.peek().isLast())
    if (In.take().is(Symbol))
      return true;
  return In.peek().Kind == Token::Invalid && contains(Text, Symbol);
}

std::optional<std::string> launchcheck::registerMovedBy(std::string_view Text) {
  Fragment Code(Text);
  if (!Code.IsUnderstood || Code.Statements.size() != 1 ||
      containsAny(Text, {"{", "}", ":"}))
    return std::nullopt;
  const auto &[Mnemonic, Operands] = Code.Statements[0];
  if (!isOneOf(Mnemonic, "mov.b32 mov.s32 mov.u32") || Operands.size() != 4 ||
      !Operands[0].is("$0") || !Operands[1].is(","))
    return std::nullopt;
  return concat(Operands[2].Text, Operands[3].Text);
}
