//===- NoLint.cpp - clang-tidy's comments, for every front ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/NoLint.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

using namespace clang;
using namespace launchcheck;

/// \p Text follows the marker, and may start with a list of globs.
static void applyList(StringRef Text, RuleSet &Rules, bool Covered) {
  StringRef List =
      Text.consume_front("(")
          ? Text.take_until([](char C) { return C == ')' || C == '\n'; })
          : "*";
  for (StringRef Item : llvm::split(List, ','))
    if (std::optional<llvm::GlobPattern> Glob =
            llvm::expectedToOptional(llvm::GlobPattern::create(Item.trim())))
      for (const RuleInfo &Info : AllRules)
        if (Glob->match(ruleId(Info.Id)))
          Rules.set(Info.Id, Covered);
}

const NoLintComments::Marks &NoLintComments::marksOf(FileID File) {
  auto [It, IsNew] = Files.try_emplace(File);
  Marks &M = It->second;
  StringRef Buffer = IsNew ? SM.getBufferData(File) : "";
  RuleSet InBlock;
  for (StringRef Rest = Buffer;
       !(Rest = Rest.substr(Rest.find("NOLINT"))).empty();) {
    unsigned Line = SM.getLineNumber(File, Rest.data() - Buffer.data());
    StringRef Marker = Rest.take_while([](char C) { return isLetter(C); });
    Rest = Rest.drop_front(Marker.size());
    if (Marker == "NOLINT" || Marker == "NOLINTNEXTLINE") {
      applyList(Rest, M.Lines[Line + (Marker != "NOLINT")], true);
    } else if (Marker == "NOLINTBEGIN" || Marker == "NOLINTEND") {
      applyList(Rest, InBlock, Marker == "NOLINTBEGIN");
      M.Blocks[Line] = InBlock;
    }
  }
  return M;
}

RuleSet NoLintComments::covered(SourceLocation Loc) {
  if (Loc.isInvalid())
    return {};
  RuleSet Rules = Loc.isMacroID()
                      ? covered(SM.getImmediateExpansionRange(Loc).getBegin())
                      : RuleSet();
  const Marks &M = marksOf(SM.getFileID(SM.getSpellingLoc(Loc)));
  if (M.Lines.empty() && M.Blocks.empty())
    return Rules;
  unsigned Line = SM.getSpellingLineNumber(Loc);
  if (auto OnLine = M.Lines.find(Line); OnLine != M.Lines.end())
    Rules |= OnLine->second;
  if (auto Block = M.Blocks.upper_bound(Line); Block != M.Blocks.begin())
    Rules |= std::prev(Block)->second;
  return Rules;
}
