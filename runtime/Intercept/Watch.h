//===- Watch.h - Looks on through CUPTI -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// CUPTI can join a process that is running, and sees into a static runtime
// library. But it cannot change a launch, and it has one subscriber, so ours
// would turn a profiler off. We subscribe only for what nothing else can tell.
// These are for the slow path.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERCEPT_WATCH_H
#define LAUNCHCHECK_RUNTIME_INTERCEPT_WATCH_H

#include "launchcheck/Formats/File.h"
#include <atomic>

namespace launchcheck {

enum class Watched {
  /// Every launch that reaches the driver goes into the profile.
  Profile = 1,
  /// The launches that CUDA's runtime library refuses by itself.
  Cudart = 2,
  /// Those, and the driver's refusals, and any profile.
  All = 1 | 2 | 4,
  /// The same as Cudart, through calls that differ among CUDA's versions.
  MissingImages = 2 | 8
};

/// Adds to what is watched. It does not start CUDA, so the program may still
/// fork or choose its devices.
[[nodiscard]] Failure startWatch(Watched What);

/// Returns whether there was a watch.
bool stopWatch();

/// Why a launch that only CUPTI has shown is not corrected.
inline std::atomic<const char *> WhyOnlyWatched;

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_INTERCEPT_WATCH_H
