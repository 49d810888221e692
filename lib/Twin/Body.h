//===- Body.h - The steps of one loop -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_TWIN_BODY_H
#define LAUNCHCHECK_LIB_TWIN_BODY_H

#include "launchcheck/Twin/Flow.h"
#include <unordered_map>
#include <unordered_set>

namespace launchcheck::flow {

/// A round is one pass from the loop's header back to it.
class Body {
public:
  Body(const Function &F, const Loop &L);

  struct Member {
    const Block *Code;
    /// As positions in \c Members. Unset for one that leaves the loop.
    std::vector<std::optional<size_t>> Successors;
    /// Whether every round runs it exactly once.
    bool RunsOnce = false;
    /// If it is the header of an inner loop, the position after that loop.
    size_t InnerEnd = 0;
  };
  /// In the order of Loop::Blocks.
  std::vector<Member> Members;
  std::vector<const Step *> Steps;
  /// Whether each inner loop is entered at its header alone.
  bool IsNested = true;

  const std::vector<const Step *> &writersOf(Variable Name) const;
  bool runsOnce(const Step &S) const { return Always.count(&S); }

private:
  void findInnerLoops();

  std::unordered_map<Variable, std::vector<const Step *>> Writers;
  std::unordered_set<const Step *> Always;
};

} // namespace launchcheck::flow

#endif // LAUNCHCHECK_LIB_TWIN_BODY_H
