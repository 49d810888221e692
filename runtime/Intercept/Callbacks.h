//===- Callbacks.h - A profile without launchcheck-run --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERCEPT_CALLBACKS_H
#define LAUNCHCHECK_RUNTIME_INTERCEPT_CALLBACKS_H

namespace launchcheck {

/// Has CUPTI show every launch of the process to the profile, those of
/// libraries and proved ones included. Later calls do nothing.
void profileThroughCupti();

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_INTERCEPT_CALLBACKS_H
