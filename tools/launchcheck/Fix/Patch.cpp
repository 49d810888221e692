//===- Patch.cpp - Edits as a unified diff --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Patch.h"
#include "launchcheck/Rules/Text.h"

using namespace clang;
using namespace launchcheck;

using Lines = std::vector<std::string>;

/// Each keeps its end.
static Lines splitLines(StringRef Text) {
  Lines All;
  for (; !Text.empty(); Text = Text.drop_front(All.back().size()))
    All.emplace_back(
        Text.take_front(std::min(Text.find('\n'), Text.size()) + 1));
  return All;
}

namespace {
/// The old lines from First up to Last give way to New.
struct Change {
  size_t First, Last;
  Lines New;
};
} // namespace

static std::vector<Change> changedLines(StringRef Text, const Lines &Old,
                                        const tooling::Replacements &Edits) {
  std::vector<size_t> Starts{0};
  for (const std::string &Line : Old)
    Starts.push_back(Starts.back() + Line.size());
  auto LineOf = [&](size_t Offset) -> size_t {
    return std::min<size_t>(llvm::upper_bound(Starts, Offset) - Starts.begin(),
                            Old.size()) -
           1;
  };
  std::vector<Change> All;
  for (auto Edit = Edits.begin(); Edit != Edits.end();) {
    Change C{LineOf(Edit->getOffset()), 0, {}};
    std::string New;
    size_t Done = Starts[C.First];
    do {
      New += Text.slice(Done, Edit->getOffset());
      New += Edit->getReplacementText();
      Done = Edit->getOffset() + Edit->getLength();
      C.Last = LineOf(Done) + 1;
      ++Edit;
    } while (Edit != Edits.end() && LineOf(Edit->getOffset()) < C.Last);
    C.New = splitLines(New + Text.slice(Done, Starts[C.Last]).str());
    for (; C.First < C.Last && !C.New.empty() && Old[C.First] == C.New.front();
         ++C.First)
      C.New.erase(C.New.begin());
    for (;
         C.First < C.Last && !C.New.empty() && Old[C.Last - 1] == C.New.back();
         --C.Last)
      C.New.pop_back();
    if (!All.empty() && All.back().Last == C.First) {
      All.back().Last = C.Last;
      llvm::append_range(All.back().New, C.New);
    } else if (C.First < C.Last || !C.New.empty()) {
      All.push_back(std::move(C));
    }
  }
  return All;
}

std::string launchcheck::writePatch(StringRef Path, StringRef Text,
                                    const tooling::Replacements &Edits) {
  constexpr size_t Context = 3;
  Lines Old = splitLines(Text);
  std::vector<Change> Changes = changedLines(Text, Old, Edits);
  // A tab ends a name that has spaces.
  std::string Name = Path.str() + (Path.contains(' ') ? "\t\n" : "\n"),
              Patch = concat("--- a/", Name, "+++ b/", Name);
  ptrdiff_t Growth = 0;
  for (auto C = Changes.begin(); C != Changes.end();) {
    size_t First = C->First - std::min(C->First, Context), Next = First,
           NewFirst = First + Growth;
    std::string Hunk;
    auto Add = [&](char Mark, StringRef Line) {
      Hunk += concat(Mark, Line.str(),
                     Line.ends_with("\n") ? ""
                                          : "\n\\ No newline at end of file\n");
    };
    auto AddOld = [&](char Mark, size_t Last) {
      for (; Next < Last; ++Next)
        Add(Mark, Old[Next]);
    };
    do {
      AddOld(' ', C->First);
      AddOld('-', C->Last);
      for (const std::string &Line : C->New)
        Add('+', Line);
      Growth += C->New.size() - (C->Last - C->First);
      ++C;
    } while (C != Changes.end() && C->First <= Next + 2 * Context);
    AddOld(' ', std::min(Next + Context, Old.size()));
    Patch += concat("@@ -", First + 1, ',', Next - First, " +", NewFirst + 1,
                    ',', Next + Growth - NewFirst, " @@\n", Hunk);
  }
  return Changes.empty() ? "" : Patch;
}
