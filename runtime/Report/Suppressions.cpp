//===- Suppressions.cpp - Findings that the user has waived ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/Suppressions.h"
#include "launchcheck/Rules/KernelNames.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <fnmatch.h>

using namespace launchcheck;

std::optional<std::string> Suppressions::parseLine(std::string_view Line) {
  size_t First = Line.find(':');
  size_t Second = First == Line.npos ? First : Line.find(':', First + 1);
  std::string_view Name = trim(Line.substr(0, First));
  if (Name == "version" && First != Line.npos)
    return trim(Line.substr(First + 1)) == "1" ? std::optional<std::string>()
                                               : "this release reads version 1";
  if (Second == Line.npos || trim(Line.substr(Second + 1)).empty())
    return "expected RULE:KIND:PATTERN";
  Entry E{parseRule(Name),
          std::string(trim(Line.substr(First + 1, Second - First - 1))),
          std::string(trim(Line.substr(Second + 1)))};
  if (!E.Id && Name != "*")
    return unknownRuleMessage(Name);
  if (E.Kind != "kernel" && E.Kind != "file" && E.Kind != "module")
    return concat("unknown kind '", E.Kind,
                  "': expected kernel, file or module");
  Entries.push_back(E);
  return std::nullopt;
}

std::vector<std::string> Suppressions::parse(std::string_view Text,
                                             std::string_view Path) {
  std::vector<std::string> Messages;
  std::istringstream Lines{std::string(Text)};
  unsigned Number = 1;
  for (std::string Line; std::getline(Lines, Line); ++Number)
    if (std::string_view Content = trim(Line);
        !Content.empty() && Content[0] != '#')
      if (auto Message = parseLine(Content))
        Messages.push_back(concat(Path, ':', Number, ": ", *Message));
  return Messages;
}

static bool glob(const std::string &Pattern, const std::string &Text) {
  return !Text.empty() && !fnmatch(Pattern.c_str(), Text.c_str(), 0);
}

/// A name matches with or without its template arguments.
static bool globName(const std::string &Pattern, const std::string &Name) {
  return glob(Pattern, Name) || glob(Pattern, Name.substr(0, Name.find('<')));
}

/// A path matches whole, or from any of its folders on.
static bool globPath(const std::string &Pattern, const std::string &Path) {
  return glob(Pattern, Path) || glob("*/" + Pattern, Path);
}

bool Suppressions::matches(Rule Id, const std::string &Symbol,
                           const std::vector<Frame> &Frames) const {
  return std::any_of(Entries.begin(), Entries.end(), [&](const Entry &E) {
    if (E.Id && *E.Id != Id)
      return false;
    if (E.Kind == "kernel") {
      std::string Full = demangle(Symbol);
      return glob(E.Pattern, Symbol) || glob(E.Pattern, Full) ||
             globName(E.Pattern, shortenName(Full)) ||
             globName(E.Pattern, kernelTitle(Full));
    }
    return std::any_of(Frames.begin(), Frames.end(), [&](const Frame &F) {
      return globPath(E.Pattern, E.Kind == "file" ? F.Where.File : F.Module);
    });
  });
}
