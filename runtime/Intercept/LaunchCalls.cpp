//===- LaunchCalls.cpp - The calls that CUPTI shows a launch in -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Intercept/LaunchCalls.h"
#include "launchcheck/Rules/LaunchApi.h"
#include <algorithm>
#include <cupti.h>

using namespace launchcheck;

template <LaunchForm Form, typename T>
static std::optional<Request> read(const void *Parameters) {
  const T &P = *static_cast<const T *>(Parameters);
  if constexpr (Form == LaunchForm::Driver) {
    return makeRequest(P.f, P);
  } else if constexpr (Form == LaunchForm::Runtime) {
    return makeRequest(nullptr, P.gridDim, P.blockDim, P.sharedMem, P.stream);
  } else if constexpr (Form == LaunchForm::DriverConfig) {
    if (P.config)
      return makeRequest(*P.config, P.f);
  } else if constexpr (Form == LaunchForm::RuntimeConfig) {
    if (P.config)
      return makeRequest(*P.config, nullptr);
  } else if constexpr (Form == LaunchForm::Node) {
    if (P.nodeParams)
      return makeNodeRequest(*P.nodeParams);
  } else if (P.nodeParams && P.nodeParams->type == CU_GRAPH_NODE_TYPE_KERNEL) {
    return makeNodeRequest(P.nodeParams->kernel);
  }
  return std::nullopt;
}

const std::vector<LaunchCall> &launchcheck::launchCalls() {
  static const auto &Calls = *new std::vector<LaunchCall>{
#define TRACE(Api, Form, Name)                                                 \
  {CUPTI_CB_DOMAIN_##Api##_API, CUPTI_##Api##_TRACE_CBID_##Name,               \
   read<LaunchForm::Form, Name##_params>, LaunchApi{#Name}.isCooperative()},
#define RUNTIME_LAUNCH(Name, Form, Entry, Version)                             \
  TRACE(RUNTIME, Form, Name##_##Version)                                       \
  TRACE(RUNTIME, Form, Name##_ptsz_##Version)
#define DRIVER_LAUNCH(Name, Form, Entry)                                       \
  TRACE(DRIVER, Form, Name) TRACE(DRIVER, Form, Name##_ptsz)
#define DRIVER_NODE(Name, Form, Entry, Suffix) TRACE(DRIVER, Form, Name##Suffix)
#include "launchcheck/Rules/LaunchApis.def"
  };
  return Calls;
}

const LaunchCall *launchcheck::findLaunchCall(CUpti_CallbackDomain Domain,
                                              CUpti_CallbackId Id) {
  const std::vector<LaunchCall> &Calls = launchCalls();
  auto It =
      std::find_if(Calls.begin(), Calls.end(), [&](const LaunchCall &Call) {
        return Call.Domain == Domain && Call.Id == Id;
      });
  return It == Calls.end() ? nullptr : &*It;
}
