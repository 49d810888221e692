//===- NameParts.cpp - The scopes and arguments of a C++ name -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "NameParts.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <charconv>

using namespace launchcheck;

static constexpr size_t None = std::string_view::npos;

/// The first \p Wanted that no bracket encloses.
static size_t findOutsideBrackets(std::string_view Text,
                                  std::string_view Wanted) {
  int Depth = 0;
  for (size_t I = 0; I < Text.size(); ++I) {
    if (!Depth && startsWith(Text.substr(I), Wanted))
      return I;
    Depth += contains("<({[", Text.substr(I, 1));
    Depth -= Depth && contains(">)}]", Text.substr(I, 1));
  }
  return None;
}

static std::vector<std::string_view> splitAt(std::string_view Text,
                                             std::string_view Separator) {
  std::vector<std::string_view> Parts;
  for (size_t End; (End = findOutsideBrackets(Text, Separator)) != None;
       Text.remove_prefix(End + Separator.size()))
    Parts.push_back(trim(Text.substr(0, End)));
  Parts.push_back(trim(Text));
  return Parts;
}

QualifiedName launchcheck::splitName(std::string_view Demangled) {
  QualifiedName Whole;
  for (std::string_view Part : splitAt(Demangled, "::")) {
    Scope &New = Whole.emplace_back(Scope{Part});
    size_t End = Part.find_first_of("<([{");
    if (End == 0 || End == None)
      continue;
    New.Name = Part.substr(0, End);
    if (std::string_view Rest = Part.substr(End + 1); Part[End] == '<')
      New.Arguments = trim(Rest.substr(0, findOutsideBrackets(Rest, ">")));
  }
  return Whole;
}

static bool isClass(std::string_view Argument) {
  std::string_view Word = Argument.substr(0, Argument.find(' '));
  for (std::string_view BuiltIn :
       {"bool", "char", "double", "false", "float", "int", "long", "short",
        "signed", "true", "unsigned", "void"})
    if (Word == BuiltIn)
      return false;
  return !Argument.empty() &&
         !contains("*&", Argument.substr(Argument.size() - 1)) &&
         (startsWith(Argument, "(anonymous") ||
          !contains("0123456789-(&.", Argument.substr(0, 1)));
}

std::vector<QualifiedName> Scope::classArguments() const {
  constexpr std::string_view Const = " const";
  std::vector<QualifiedName> Classes;
  for (std::string_view Argument : splitAt(Arguments, ",")) {
    // A forwarded functor is a reference.
    Argument = Argument.substr(0, Argument.find_last_not_of('&') + 1);
    if (size_t At = Argument.rfind(Const);
        At != None && At + Const.size() == Argument.size())
      Argument.remove_suffix(Const.size());
    if (isClass(Argument))
      Classes.push_back(splitName(Argument));
  }
  return Classes;
}

/// Takes the digits at the start of \p Text, or gives 0.
static unsigned consumeNumber(std::string_view &Text) {
  unsigned Number = 0;
  Text.remove_prefix(std::from_chars(Text.begin(), Text.end(), Number).ptr -
                     Text.begin());
  return Number;
}

std::optional<unsigned> Scope::lambdaNumber() const {
  std::string_view Digits = Name.substr(Name.find_last_of("#_") + 1);
  // Clang names a lambda that no other file can see "$_0".
  if (startsWith(Name, "$_"))
    return consumeNumber(Digits) + 1;
  if (startsWith(Name, "{lambda"))
    return consumeNumber(Digits);
  return std::nullopt;
}

void launchcheck::forEachArgument(
    const QualifiedName &Whole,
    const std::function<bool(const QualifiedName &)> &Visit) {
  // A name may come from a file, and each level reads its text again.
  constexpr unsigned MostLevels = 16;
  std::vector<std::pair<QualifiedName, unsigned>> Work{{Whole, 0}};
  while (!Work.empty()) {
    auto [Type, Level] = std::move(Work.back());
    Work.pop_back();
    if (Level > MostLevels || (Level && !Visit(Type)))
      continue;
    size_t Siblings = Work.size();
    for (const Scope &Each : Type)
      for (QualifiedName &Argument : Each.classArguments())
        Work.emplace_back(std::move(Argument), Level + 1);
    std::reverse(Work.begin() + Siblings, Work.end());
  }
}

static bool consume(std::string_view &Text, std::string_view Prefix) {
  bool Matches = startsWith(Text, Prefix);
  Text.remove_prefix(Matches ? Prefix.size() : 0);
  return Matches;
}

/// Appends the names, each after its length, at the start of \p Symbol.
static void consumeNames(std::string_view &Symbol,
                         std::vector<std::string_view> &Names) {
  for (;;) {
    // This marks internal linkage.
    consume(Symbol, "L");
    size_t Length = consumeNumber(Symbol);
    if (!Length || Length > Symbol.size())
      return;
    if (!startsWith(Symbol, "_GLOBAL__N"))
      Names.push_back(Symbol.substr(0, Length));
    Symbol.remove_prefix(Length);
  }
}

static std::string qualify(const std::vector<std::string_view> &Names) {
  std::string Text;
  for (std::string_view Name : Names)
    Text += concat(Text.empty() ? "" : "::", Name);
  return Text;
}

std::string launchcheck::outlineSymbol(std::string_view Symbol) {
  Symbol = mangledPart(Symbol);
  if (!consume(Symbol, "_Z"))
    return "";
  // A local entity starts with its function.
  while (consume(Symbol, "Z")) {
  }
  if (!consume(Symbol, "N"))
    return "";
  consume(Symbol, "K");
  std::vector<std::string_view> Outer, Inner;
  consumeNames(Symbol, Outer);
  if (Outer.empty() || !consume(Symbol, "I"))
    return qualify(Outer);
  while (consume(Symbol, "Li"))
    Symbol.remove_prefix(Symbol.find('E') + 1);
  consume(Symbol, "Z");
  if (consume(Symbol, "N")) {
    // These stand for the first scope, and for the first two.
    size_t Shared = consume(Symbol, "S_") ? 1 : consume(Symbol, "S0_") ? 2 : 0;
    Inner.assign(Outer.begin(), Outer.begin() + std::min(Shared, Outer.size()));
    consumeNames(Symbol, Inner);
  }
  if (Inner.empty())
    return qualify(Outer) + "<...>";
  return concat(qualify(Outer), '<', qualify(Inner),
                startsWith(Symbol, "I") ? "<...>>" : ">");
}
