//===- Likelihood.h - Which advice is worth reading -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_ADVICE_LIKELIHOOD_H
#define LAUNCHCHECK_ADVICE_LIKELIHOOD_H

#include "launchcheck/Advice/Advice.h"
#include "launchcheck/Formats/Profile.h"

namespace launchcheck {

/// Adds the evidence that lies outside a launch, with a note for each piece:
/// the guards of other launches, and the sizes that real runs reached.
void corroborate(AdviceList &List, const Profile &Runs);

/// Higher is more likely. It reads no name. docs/advice.md has the points.
int likelihood(const Advice &A);

bool isLikely(const Advice &A);

/// The order in which advice is printed.
bool isMoreLikely(const Advice &A, const Advice &B);

} // namespace launchcheck

#endif // LAUNCHCHECK_ADVICE_LIKELIHOOD_H
