//===- EmptyCallback.cpp - The least that a CUPTI tool costs --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include <cupti.h>

static void CUPTIAPI ignore(void *, CUpti_CallbackDomain, CUpti_CallbackId,
                            const void *) {}

extern "C" int InitializeInjection() {
  CUpti_SubscriberHandle Subscriber;
  return !cuptiSubscribe(&Subscriber, ignore, nullptr) &&
         !cuptiEnableCallback(1, Subscriber, CUPTI_CB_DOMAIN_DRIVER_API,
                              CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel);
}
