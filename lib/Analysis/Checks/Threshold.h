//===- Threshold.h - Saying from which inputs a size fails ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_CHECKS_THRESHOLD_H
#define LAUNCHCHECK_LIB_ANALYSIS_CHECKS_THRESHOLD_H

#include "Checks/InputSearch.h"
#include "launchcheck/Rules/Check.h"

namespace launchcheck {

struct Threshold {
  /// For example "batch * heads > 65535".
  std::string Condition;
  /// The largest value of the input, or of the formula, that works.
  uint64_t Most;
  /// It is on a formula in several inputs.
  bool IsJoint = false;
  /// How many of those are multiplied.
  unsigned Factors = 1;
};

/// \p Sizes have the fault \p F with \p Values, in which \p Varied are at their
/// \p Least value that \p Fails.
Threshold findThreshold(const InputSearch &Search,
                        llvm::ArrayRef<const Term *> Sizes, const Fault &F,
                        InputSearch::Varied Varied, uint64_t Least,
                        Witness Values, InputSearch::Test Fails);

/// For example "'rows' is 65536 and 'batch' is 1".
std::string describeValues(const InputSearch &Search, const Unknowns &Inputs,
                           Witness &Values);

/// A note for each condition, on other things than the \p Inputs, that chose
/// the faulty sizes.
std::vector<std::string> describeBranches(const InputSearch &Search,
                                          llvm::ArrayRef<const Term *> Sizes,
                                          const Unknowns &Inputs,
                                          Witness &Values);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_CHECKS_THRESHOLD_H
