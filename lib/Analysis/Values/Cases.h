//===- Cases.h - The constants that can reach a launch --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VALUES_CASES_H
#define LAUNCHCHECK_LIB_ANALYSIS_VALUES_CASES_H

#include "Values/Witness.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace launchcheck {

/// One choice at each branch that decides a launch's sizes. It gives a size a
/// value only if no unknown flows into it.
class Case {
public:
  explicit Case(const Path *Reached);

  std::optional<uint64_t> valueOf(const Term *T);
  /// All that an integer may be in this case.
  llvm::ConstantRange rangeOf(const Term *T) { return Known.of(T); }
  /// What \p T, which has a value, would be if no integer wrapped or was cut.
  llvm::APInt intendedValueOf(const Term *T);
  /// The arm that this case takes, if \p T is a select, or its strong
  /// presumption. Null if it takes none.
  const Term *resolve(const Term *T);

  /// The choices that the path left open.
  llvm::SmallVector<Requirement, 2> Choices;

  /// Calls \p Examine with each case, up to a budget. The cases resolve
  /// \p Address, and give \p Sizes their values.
  static void forEach(const Path *Reached, const Term *Address,
                      llvm::ArrayRef<const Term *> Sizes,
                      llvm::function_ref<void(Case &)> Examine);

private:
  std::optional<uint64_t> compute(const Term *T);
  llvm::APInt computeIntended(const Term *T);

  const Path *Reached;
  Ranges Known;
  /// The first condition met that could be chosen and has not been.
  const Term *Open = nullptr;
  llvm::SmallDenseMap<const Term *, std::optional<uint64_t>> Values;
  llvm::SmallDenseMap<const Term *, llvm::APInt> Intended;
  /// The terms that are not as intended since a signed value did not fit.
  llvm::SmallPtrSet<const Term *, 4> Overflowed;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VALUES_CASES_H
