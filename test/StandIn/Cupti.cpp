//===- Cupti.cpp - The stand-in's CUPTI -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "StandIn.h"
#include <atomic>
#include <dlfcn.h>

#define API extern "C" __attribute__((visibility("default"))) CUptiResult

static std::atomic<CUpti_CallbackFunc> Subscriber;
static std::atomic<bool> Enabled[CUPTI_CB_DOMAIN_SIZE]
                                [CUPTI_DRIVER_TRACE_CBID_SIZE];

void standin::start() {
  static std::once_flag Once;
  std::call_once(Once, [] {
    if (const char *Path = std::getenv("CUDA_INJECTION64_PATH"))
      reinterpret_cast<int (*)()>(
          dlsym(dlopen(Path, RTLD_NOW), "InitializeInjection"))();
  });
}

void standin::notify(CUpti_CallbackDomain Domain, CUpti_CallbackId Id,
                     const void *Parameters, CUresult *Result,
                     const char *Symbol) {
  CUpti_CallbackData Data{Result ? CUPTI_API_EXIT : CUPTI_API_ENTER, "",
                          Parameters, Result, Symbol};
  if (Enabled[Domain][Id])
    Subscriber.load()(nullptr, Domain, Id, &Data);
}

API cuptiSubscribe(CUpti_SubscriberHandle *, CUpti_CallbackFunc Callback,
                   void *) {
  return std::getenv("STANDIN_BUSY") || Subscriber.exchange(Callback)
             ? CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED
             : CUPTI_SUCCESS;
}

API cuptiEnableCallback(uint32_t Enable, CUpti_SubscriberHandle,
                        CUpti_CallbackDomain Domain, CUpti_CallbackId Id) {
  Enabled[Domain][Id] = Enable;
  return CUPTI_SUCCESS;
}

API cuptiEnableDomain(uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain) {
  return CUPTI_ERROR_NOT_SUPPORTED;
}
API cuptiGetResultString(CUptiResult, const char **) {
  return CUPTI_ERROR_INVALID_PARAMETER;
}
