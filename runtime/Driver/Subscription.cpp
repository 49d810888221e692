//===- Subscription.cpp - Our use of CUPTI's callbacks --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Subscription.h"
#include "Driver/Libraries.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;

Failure Subscription::begin(CUpti_CallbackFunc Callback) {
  if (!driver())
    return NoDriver;
  if (!cupti())
    return NoCupti;
  CUptiResult Result = cupti()->cuptiSubscribe(&Handle, Callback, nullptr);
  IsActive = !Result;
  if (IsActive)
    return std::nullopt;
  if (Result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
    return "another tool holds CUPTI";
  const char *Name = "an unknown error";
  cupti()->cuptiGetResultString(Result, &Name);
  return concat("CUPTI failed with ", Name);
}

void Subscription::enable(CUpti_CallbackDomain Domain,
                          CUpti_CallbackId Id) const {
  cupti()->cuptiEnableCallback(1, Handle, Domain, Id);
}

void Subscription::enableAll(CUpti_CallbackDomain Domain) const {
  cupti()->cuptiEnableDomain(1, Handle, Domain);
}

void Subscription::end() {
  cupti()->cuptiUnsubscribe(Handle);
  IsActive = false;
}
