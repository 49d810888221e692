//===- Subscription.h - Our use of CUPTI's callbacks ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A process can have one subscriber, and ours would turn a profiler off, so we
// subscribe only for what nothing else can tell. CUPTI does not support calls
// to the driver from within a callback.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_DRIVER_SUBSCRIPTION_H
#define LAUNCHCHECK_RUNTIME_DRIVER_SUBSCRIPTION_H

#include "launchcheck/Formats/File.h"
#include <atomic>
#include <cupti_callbacks.h>

namespace launchcheck {

class Subscription {
public:
  [[nodiscard]] Failure begin(CUpti_CallbackFunc Callback);
  /// An older CUPTI lacks the ids of calls that its programs cannot make.
  void enable(CUpti_CallbackDomain Domain, CUpti_CallbackId Id) const;
  void enableAll(CUpti_CallbackDomain Domain) const;
  void end();
  bool isActive() const { return IsActive; }

private:
  CUpti_SubscriberHandle Handle = nullptr;
  std::atomic<bool> IsActive = false;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_DRIVER_SUBSCRIPTION_H
