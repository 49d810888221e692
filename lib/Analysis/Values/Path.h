//===- Path.h - The conditions that hold at a point -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VALUES_PATH_H
#define LAUNCHCHECK_LIB_ANALYSIS_VALUES_PATH_H

#include "Values/Ranges.h"
#include "Values/TermBuilder.h"
#include <deque>

namespace launchcheck {

/// The conditions under which a point is reached, newest first.
struct Path {
  const Path *Before = nullptr;
  /// The nearest earlier node that is not Incidental.
  const Path *SignificantBefore = nullptr;
  unsigned Length = 0;
  /// Null at the start.
  const Term *Condition = nullptr;
  /// Holds in any ordinary run: a CUDA call succeeded, or a loop ended.
  bool Incidental = true;
  FactMap Facts{};
  /// What a witness must meet: the condition, less its incidental parts.
  const Term *Ordinarily = Condition;

  const Path *significant() const {
    return Incidental ? SignificantBefore : this;
  }
  /// \p Fuel bounds the work of all questions to the result.
  Ranges ranges(unsigned Fuel) const { return {Facts, Fuel}; }

  void print(llvm::raw_ostream &OS) const;
  LLVM_DUMP_METHOD void dump() const;
};

/// The last node that two lists share. \p Visit sees those after it.
template <typename Node, typename Visitor>
const Node *forkOf(const Node *A, const Node *B, Visitor Visit) {
  while (A != B) {
    const Node *&Longer = !B || (A && A->Length >= B->Length) ? A : B;
    Visit(Longer);
    Longer = Longer->Before;
  }
  return A;
}

/// Makes and owns paths. A null path cannot be taken, and stays null.
class PathBuilder {
public:
  explicit PathBuilder(TermBuilder &Terms) : Terms(Terms) {}

  const Path *start() { return &Paths.emplace_back(); }
  const Path *assume(const Path *P, const Term *Condition, bool Truth);
  /// Records that a new unknown is within \p Range.
  const Path *bound(const Path *P, const Term *Value,
                    const llvm::ConstantRange &Range);
  /// Turns the conditions since \p Since into one that is Incidental.
  const Path *markIncidental(const Path *P, const Path *Since);
  const Path *require(const Path *P, const Term *Condition, bool IsIncidental) {
    const Path *After = assume(P, Condition, true);
    return IsIncidental ? markIncidental(After, P) : After;
  }
  /// Replaces the last condition by one that it implies.
  const Path *weaken(const Path *P, const Term *Condition);

  /// Joins two paths that no run takes at once. \p InFirst gets the condition
  /// that tells them apart.
  const Path *join(const Path *A, const Path *B, const Term *&InFirst);

private:
  const Term *conditionSince(const Path *P, const Path *Since,
                             const Term *Path::*Form = &Path::Condition);
  Path *extend(const Path *P, const Term *Condition, bool Incidental,
               llvm::ArrayRef<Ranges::Fact> Facts);

  TermBuilder &Terms;
  llvm::BumpPtrAllocator Arena;
  std::deque<llvm::ConstantRange> RangeStorage;
  std::deque<Path> Paths;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VALUES_PATH_H
