//===- Callbacks.h - A profile without launchcheck-run --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERCEPT_CALLBACKS_H
#define LAUNCHCHECK_RUNTIME_INTERCEPT_CALLBACKS_H

#include "Driver/Request.h"
#include <cupti_callbacks.h>
#include <functional>

namespace launchcheck {

/// Runs \p Ask in the context of \p R, or else of the call, on another thread.
/// CUPTI is not ready for a callback's own thread to enter the driver again.
void askOutsideCallback(Request R, const CUpti_CallbackData &Data,
                        const std::function<void()> &Ask);

/// Adds a launch that the driver has answered to the profile.
void recordFromCallback(Request R, const CUpti_CallbackData &Data);

/// Has CUPTI show every launch of the process to the profile, those of
/// libraries and proved ones included. Later calls do nothing.
void profileThroughCupti();

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_INTERCEPT_CALLBACKS_H
