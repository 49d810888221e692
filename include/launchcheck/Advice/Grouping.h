//===- Grouping.h - One finding for one cause -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_ADVICE_GROUPING_H
#define LAUNCHCHECK_ADVICE_GROUPING_H

#include "launchcheck/Advice/Advice.h"

namespace launchcheck {

/// Whether a fault of that rule, on the same launch, says more than \p A.
bool supersedes(Rule Fault, const Advice &A);

/// Keeps the worst instance of each cause, the most likely first. One that
/// stands for several launches moves to the expression that they share, and
/// notes name the rest.
std::vector<Advice> groupByCause(std::vector<Advice> Instances);

} // namespace launchcheck

#endif // LAUNCHCHECK_ADVICE_GROUPING_H
