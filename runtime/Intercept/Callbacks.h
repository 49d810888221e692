//===- Callbacks.h - Launches as CUPTI sees them --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERCEPT_CALLBACKS_H
#define LAUNCHCHECK_RUNTIME_INTERCEPT_CALLBACKS_H

namespace launchcheck {

/// Subscribes to CUPTI, once, for the profile if one is asked for. With
/// \p Check it also checks every launch of the process. A process can have one
/// subscriber, and ours would turn a profiler off, so call this only on
/// request.
void subscribe(bool Check);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_INTERCEPT_CALLBACKS_H
