//===- Cupti.cpp - A stand-in for CUPTI -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "StandIn.h"

using namespace standin;

#define API EXPORT CUptiResult

API cuptiSubscribe(CUpti_SubscriberHandle *, CUpti_CallbackFunc Callback,
                   void *) {
  CUpti_CallbackFunc None = nullptr;
  return std::getenv("STANDIN_BUSY") ||
                 !machine().Subscriber.compare_exchange_strong(None, Callback)
             ? CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED
             : CUPTI_SUCCESS;
}

API cuptiUnsubscribe(CUpti_SubscriberHandle) {
  for (auto &Domain : machine().Enabled)
    for (std::atomic<bool> &Callback : Domain)
      Callback = false;
  machine().Subscriber = nullptr;
  return CUPTI_SUCCESS;
}

API cuptiEnableCallback(uint32_t Enable, CUpti_SubscriberHandle,
                        CUpti_CallbackDomain Domain, CUpti_CallbackId Id) {
  // As in a CUPTI that is older than this call.
  if (Domain == CUPTI_CB_DOMAIN_DRIVER_API &&
      Id == CUPTI_DRIVER_TRACE_CBID_cuGraphAddNode_v2)
    return CUPTI_ERROR_INVALID_PARAMETER;
  machine().Enabled[Domain][Id] = Enable;
  return CUPTI_SUCCESS;
}

API cuptiEnableDomain(uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain) {
  return CUPTI_ERROR_NOT_SUPPORTED;
}
API cuptiGetResultString(CUptiResult, const char **) {
  return CUPTI_ERROR_INVALID_PARAMETER;
}
