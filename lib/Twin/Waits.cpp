//===- Waits.cpp - Loops that may wait for another thread -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A twin's threads are not resident together as its kernel's would be, so a
// wait that would have ended may go on for ever. PTX keeps no trace of a
// compiler barrier. So a loop whose end depends on global memory is taken to
// wait, unless there is evidence that it moves on by itself.
//
//===----------------------------------------------------------------------===//

#include "Progress.h"
#include <algorithm>
#include <utility>

using namespace launchcheck;
using namespace launchcheck::flow;

using VariableSet = std::unordered_set<Variable>;

static VariableSet usedVariables(const Function &F) {
  VariableSet Used;
  for (const Block &B : F) {
    if (B.Condition)
      Used.insert(*B.Condition);
    for (const Step &S : B.Steps)
      for (const Operand &Input : S.Inputs)
        if (Input.Name)
          Used.insert(*Input.Name);
  }
  return Used;
}

/// Whether a loop that has \p S is taken to wait, whatever ends it. An atomic
/// addition is no poll, since it gives each round a slot of its own.
static bool polls(const Step &S, const VariableSet &Used) {
  bool AddsNothing =
      S.Kind == Operation::FetchAdd && !S.Inputs[1].Name && !S.Inputs[1].Value;
  return S.Memory.Polls ||
         ((S.Memory.Exchanges || AddsNothing) &&
          std::any_of(S.Results.begin(), S.Results.end(),
                      [&](Variable Name) { return Used.count(Name); }));
}

Access flow::summarize(const Function &F) {
  VariableSet Used = usedVariables(F);
  Access Total;
  for (const Block &B : F) {
    for (const Step &S : B.Steps) {
      Total.add(S.Memory);
      Total.Polls |= polls(S, Used);
    }
  }
  return Total;
}

namespace {
/// Follows what a loop's end depends on.
class LoopEnd {
public:
  explicit LoopEnd(const Body &Loop) : Loop(Loop) {}

  /// Whether it depends on global memory that the loop may read twice.
  bool mayBeAWait() {
    if (!needExits())
      return true;
    bool HasStores = false;
    while (!Work.empty()) {
      const Step &S = *Work.back();
      Work.pop_back();
      if (Counted.count(&S))
        continue;
      if (S.Memory.ReadsGlobal && !movesOn(S))
        return true;
      if (!Loop.runsOnce(S) || S.Memory.ReadsNearby)
        needBranches();
      if (S.Memory.ReadsNearby && !std::exchange(HasStores, true))
        for (const Step *Any : Loop.Steps)
          if (Any->Memory.Writes)
            need(*Any);
      for (const Operand &Input : S.Inputs)
        need(Input.Name);
    }
    return false;
  }

private:
  /// Returns false if the loop has no exit.
  bool needExits() {
    bool HasExit = false;
    for (const Body::Member &M : Loop.Members) {
      if (!std::count(M.Successors.begin(), M.Successors.end(), std::nullopt))
        continue;
      HasExit = true;
      need(M.Code->Condition);
      if (!M.RunsOnce)
        needBranches();
      else if (M.Successors.size() == 2)
        readTests(M.Code->Condition, M.Successors[0].has_value());
    }
    return HasExit;
  }

  /// The loop goes on only if \p Condition is \p Stays.
  void readTests(std::optional<Variable> Condition, bool Stays) {
    std::vector<std::pair<std::optional<Variable>, bool>> Tests = {
        {Condition, Stays}};
    constexpr size_t MostTests = 32;
    for (size_t At = 0; At < Tests.size() && At < MostTests; ++At) {
      auto [Name, Holds] = Tests[At];
      if (!Name || Loop.writersOf(*Name).size() != 1)
        continue;
      const Step &S = *Loop.writersOf(*Name)[0];
      if (!Loop.runsOnce(S))
        continue;
      if (S.Kind == Operation::Copy || S.Kind == Operation::Not ||
          S.Kind == (Holds ? Operation::And : Operation::Or)) {
        for (const Operand &Input : S.Inputs)
          Tests.emplace_back(Input.Name, Holds != (S.Kind == Operation::Not));
      } else if (S.Kind == Operation::Less || S.Kind == Operation::Equal ||
                 S.Kind == Operation::LessOrEqual) {
        if (countsToBound(Loop, {&S, Holds}))
          Counted.insert(&S);
        else
          IsSearch |= halvesInterval(Loop, {&S, Holds});
      }
    }
  }

  bool movesOn(const Step &S) {
    // Each answer costs a pass over the loop.
    constexpr size_t MostSteps = 2'000'000;
    return S.Kind == Operation::Load &&
           (Traced += Loop.Steps.size()) <= MostSteps &&
           (IsSearch ? !readsInPlace(Loop, S) : readsOnward(Loop, S));
  }

  void need(const Step &S) {
    if (Needed.insert(&S).second)
      Work.push_back(&S);
  }

  void need(std::optional<Variable> Name) {
    if (Name && Followed.insert(*Name).second)
      for (const Step *Writer : Loop.writersOf(*Name))
        need(*Writer);
  }

  void needBranches() {
    if (!std::exchange(HasBranches, true))
      for (const Body::Member &M : Loop.Members)
        need(M.Code->Condition);
  }

  const Body &Loop;
  std::vector<const Step *> Work;
  std::unordered_set<const Step *> Needed;
  VariableSet Followed;
  /// The comparisons that are known to wait for nothing.
  std::unordered_set<const Step *> Counted;
  bool HasBranches = false, IsSearch = false;
  size_t Traced = 0;
};
} // namespace

const char *flow::findWait(const Function &F) {
  std::optional<std::vector<Loop>> Loops = findLoops(F);
  if (!Loops)
    return "has too many loops to tell that none waits";
  VariableSet Used = usedVariables(F);
  for (const Loop &Each : *Loops) {
    Body Loop(F, Each);
    bool ReadsGlobal = false;
    for (const Step *S : Loop.Steps) {
      if (polls(*S, Used))
        return "has a loop that may wait on a volatile or atomic read";
      ReadsGlobal |= S->Memory.ReadsGlobal;
    }
    if (ReadsGlobal && LoopEnd(Loop).mayBeAWait())
      return "has a loop that may wait for another thread's store";
  }
  return nullptr;
}
