//===- Profiling.h - Counts launches for the profile ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_CHECK_PROFILING_H
#define LAUNCHCHECK_RUNTIME_CHECK_PROFILING_H

#include "Driver/Request.h"

namespace launchcheck {

/// For a launch that the driver has answered. \p Context tells the contexts
/// apart. This takes the slow path only for a new kernel or shape.
void recordLaunch(const Request &R, uint64_t Context, bool Refused);

/// For a faulty launch that the driver never sees, if there is a profile.
void recordUnmadeLaunch(const Request &R);

/// For a new profile, which needs the places of the launches again.
void forgetKnownLaunches();

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_CHECK_PROFILING_H
