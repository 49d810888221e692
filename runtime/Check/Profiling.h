//===- Profiling.h - Counting a launch in the profile ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_CHECK_PROFILING_H
#define LAUNCHCHECK_RUNTIME_CHECK_PROFILING_H

#include "Driver/Facts.h"
#include <functional>

namespace launchcheck {

/// \p Context tells the contexts apart. \p Query is called only for a function
/// that is new there.
void recordInProfile(
    const Request &R, uint64_t Context, bool Refused,
    const std::function<std::optional<KernelProfile>()> &Query);

/// The same, for a caller that may call the driver.
void recordInProfile(const Request &R, bool Refused);

/// For a new profile, which needs the places of those launches again.
void forgetLargestLaunches();

/// For a faulty launch that the driver never sees.
void recordRefused(const KernelProfile &Kernel, const Request &R);

/// What the profile says of the launch's kernel, if the driver knows it.
std::optional<KernelProfile> queryProfile(const Request &R);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_CHECK_PROFILING_H
