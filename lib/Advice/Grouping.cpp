//===- Grouping.cpp - One finding for one cause ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Advice/Grouping.h"
#include "launchcheck/Advice/Likelihood.h"
#include "launchcheck/Rules/Text.h"
#include <numeric>
#include <set>

using namespace launchcheck;

using Group = std::vector<const Advice *>;

bool launchcheck::supersedes(Rule Fault, const Advice &A) {
  if (RuleSet OnKernels = RuleSet::onKernels();
      OnKernels.contains(Fault) || OnKernels.contains(A.Shown.Id))
    return Fault == A.Shown.Id;
  if (A.Shown.Id != Rule::UnboundedDim)
    return true;
  switch (Fault) {
  case Rule::GridDim:
    return A.Part == Operand::Grid;
  case Rule::BlockDim:
  case Rule::BlockThreads:
  case Rule::LaunchBounds:
  case Rule::Registers:
    return A.Part == Operand::Block;
  case Rule::SharedMemory:
  case Rule::SharedOptIn:
    return A.Part == Operand::Shared;
  default:
    return false;
  }
}

/// Instances that have a key in common are one finding.
static std::vector<std::string> keysOf(const Advice &A) {
  const Finding &F = A.Shown;
  // One early return or one wider type mends all of a launch's sizes.
  int Part = F.Id == Rule::UnboundedDim ? int(A.Part) : -1;
  // A remark on one axis must not hide that on another, which is as likely to
  // be the real fault. A launch's warnings are mended together.
  int Axis =
      Part == int(Operand::Grid) && F.Level == Severity::Remark ? A.Axis : -1;
  std::string Rule = concat(int(F.Id), ' ', Part, ' ', Axis, ' ');
  std::vector<std::string> Keys{concat(Rule, "at ", formatPlace(A.Call))};
  if (!A.Cause.Where.File.empty())
    Keys.push_back(concat(Rule, "from ", formatPlace(A.Cause.Where)));
  // The arms of a ladder may each spell out the same size. Whether an input can
  // be empty is one question, however many of a file's functions take it.
  if (F.Level == Severity::Remark && !A.Function.File.empty())
    Keys.push_back(concat(Rule, "in ",
                          F.Id == Rule::MaybeEmpty ? A.Function.File
                                                   : formatPlace(A.Function),
                          F.Message));
  return Keys;
}

/// Each group keeps the order of \p All, and so do their first members.
static std::vector<Group> partition(const std::vector<Advice> &All) {
  std::vector<size_t> Leaders(All.size());
  std::iota(Leaders.begin(), Leaders.end(), 0);
  auto LeaderOf = [&](size_t Member) {
    while (Leaders[Member] != Member)
      Member = Leaders[Member] = Leaders[Leaders[Member]];
    return Member;
  };
  std::map<std::string, size_t> FirstWith;
  for (size_t Each = 0; Each < All.size(); ++Each)
    for (const std::string &Key : keysOf(All[Each])) {
      size_t Own = LeaderOf(Each),
             Other = LeaderOf(FirstWith.try_emplace(Key, Each).first->second);
      Leaders[std::max(Own, Other)] = std::min(Own, Other);
    }
  std::vector<Group> Groups(All.size());
  for (size_t Each = 0; Each < All.size(); ++Each)
    Groups[LeaderOf(Each)].push_back(&All[Each]);
  Groups.erase(std::remove(Groups.begin(), Groups.end(), Group()),
               Groups.end());
  return Groups;
}

/// Names the faults of the group that mending the first would leave.
static void noteOtherCauses(const Group &Members, Finding &Out) {
  constexpr size_t MostNotes = 6;
  std::set<std::string> Causes, Lines;
  std::vector<Note> Notes;
  for (const Advice *A : Members) {
    const Finding &F = A->Shown;
    std::string Axis = concat(' ', F.Id == Rule::UnboundedDim ? A->Axis : 0);
    bool IsNewLine = Lines.insert(formatPlace(F.Where) + Axis).second;
    if (Causes
            .insert(formatPlace(A->Cause.Where.File.empty() ? F.Where
                                                            : A->Cause.Where) +
                    Axis)
            .second &&
        IsNewLine && A != Members.front())
      Notes.push_back({F.Where, F.Message == Out.Message
                                    ? "also here"
                                    : "also, " + F.Message});
  }
  if (Notes.size() > MostNotes + 1) {
    Notes[MostNotes].Message +=
        concat(", and in ", Notes.size() - MostNotes - 1, " more places");
    Notes.resize(MostNotes + 1);
  }
  Out.Notes.insert(Out.Notes.end(), Notes.begin(), Notes.end());
}

static Advice merge(const Group &Members) {
  Advice Worst = *Members.front();
  Finding &F = Worst.Shown;
  noteOtherCauses(Members, F);
  std::map<std::string, PlacedLine> Lines;
  std::set<std::string> Launches;
  for (const Advice *A : Members) {
    const Finding &Own = A->Shown;
    if (A != Members.front())
      F.Defects.insert(F.Defects.end(), Own.Defects.begin(), Own.Defects.end());
    Lines.try_emplace(formatPlace(A->Call),
                      PlacedLine{Own.Where, Own.SourceLine});
    Launches.insert(formatPlace(A->Call) + Own.Kernel);
  }
  if (Launches.size() == 1)
    return Worst;
  Place Launch = F.Where;
  if (Lines.size() > 1) {
    for (const auto &[Where, Line] : Lines)
      F.Launches.push_back(Line);
    if (!Worst.Cause.Where.File.empty() &&
        Worst.Cause.Where.key() != Launch.key()) {
      F.Where = Worst.Cause.Where;
      F.SourceLine = Worst.Cause.SourceLine;
      F.EndColumn = 0;
    }
  }
  constexpr const char *Nouns[] = {"grid", "block", "shared size", "cluster"};
  F.Notes.insert(
      F.Notes.begin(),
      {Launch,
       concat(Launches.size(), " launches use this ",
              F.Id == Rule::UnboundedDim ? Nouns[int(Worst.Part)] : "value")});
  return Worst;
}

std::vector<Advice> launchcheck::groupByCause(std::vector<Advice> Instances) {
  std::sort(
      Instances.begin(), Instances.end(), [](const Advice &A, const Advice &B) {
        return A.Shown.Level != B.Shown.Level ? A.Shown.Level > B.Shown.Level
                                              : isMoreLikely(A, B);
      });
  std::vector<Advice> Merged;
  for (const Group &Members : partition(Instances))
    Merged.push_back(merge(Members));
  return Merged;
}
