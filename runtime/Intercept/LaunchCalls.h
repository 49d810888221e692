//===- LaunchCalls.h - The calls that CUPTI shows a launch in -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERCEPT_LAUNCHCALLS_H
#define LAUNCHCHECK_RUNTIME_INTERCEPT_LAUNCHCALLS_H

#include "Driver/Request.h"
#include <cupti_callbacks.h>
#include <vector>

namespace launchcheck {

/// How to read the launch out of one function's arguments.
struct LaunchCall {
  CUpti_CallbackDomain Domain;
  CUpti_CallbackId Id;
  std::optional<Request> (*Reader)(const void *Parameters);
  bool Cooperative;

  /// A request of the runtime API has no handle.
  std::optional<Request> read(const void *Parameters) const {
    std::optional<Request> R = Reader(Parameters);
    if (R)
      R->Shape.Cooperative |= Cooperative;
    return R;
  }
};

const std::vector<LaunchCall> &launchCalls();
/// Null if that function launches nothing.
const LaunchCall *findLaunchCall(CUpti_CallbackDomain Domain,
                                 CUpti_CallbackId Id);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_INTERCEPT_LAUNCHCALLS_H
