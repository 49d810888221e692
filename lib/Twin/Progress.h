//===- Progress.h - Evidence that a loop moves on by itself ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_TWIN_PROGRESS_H
#define LAUNCHCHECK_LIB_TWIN_PROGRESS_H

#include "Body.h"

namespace launchcheck::flow {

/// Whether each round moves the address of \p Load on, in one direction.
bool readsOnward(const Body &Loop, const Step &Load);

/// Whether \p Load reads the same address in every round.
bool readsInPlace(const Body &Loop, const Step &Load);

/// A comparison that every round makes. The loop goes on only if its result is
/// \c Stays.
struct ExitTest {
  const Step *Comparison;
  bool Stays;
};

/// Whether it tests a counter that runs toward its bound. The bound may be read
/// again in each round, and the counter may be one that atomicAdd advances.
bool countsToBound(const Body &Loop, ExitTest Test);

/// Whether it tests the length of an interval that each round halves.
bool halvesInterval(const Body &Loop, ExitTest Test);

} // namespace launchcheck::flow

#endif // LAUNCHCHECK_LIB_TWIN_PROGRESS_H
