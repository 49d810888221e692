//===- LaunchCalls.cpp - The calls that CUPTI shows a launch in -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Intercept/LaunchCalls.h"
#include <algorithm>
#include <cupti.h>

using namespace launchcheck;

#define DRIVER(Name) CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_##Name
#define RUNTIME(Name)                                                          \
  CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_RUNTIME_TRACE_CBID_##Name

template <typename T, bool Cooperative = false>
static std::optional<Request> readLaunch(const void *Parameters) {
  const T &P = *static_cast<const T *>(Parameters);
  Request R = makeRequest(P.f, P);
  R.Shape.Cooperative = Cooperative;
  return R;
}

template <typename T>
static std::optional<Request> readLaunchEx(const void *Parameters) {
  const T &P = *static_cast<const T *>(Parameters);
  return P.config ? std::optional(makeRequest(*P.config, P.f)) : std::nullopt;
}

template <typename T>
static std::optional<Request> readKernelNode(const void *Parameters) {
  const auto *Node = static_cast<const T *>(Parameters)->nodeParams;
  return Node ? std::optional(makeNodeRequest(*Node)) : std::nullopt;
}

template <typename T>
static std::optional<Request> readAnyNode(const void *Parameters) {
  const CUgraphNodeParams *Node =
      static_cast<const T *>(Parameters)->nodeParams;
  return Node && Node->type == CU_GRAPH_NODE_TYPE_KERNEL
             ? std::optional(makeNodeRequest(Node->kernel))
             : std::nullopt;
}

template <typename T, bool Cooperative = false>
static std::optional<Request> readRuntimeLaunch(const void *Parameters) {
  const T &P = *static_cast<const T *>(Parameters);
  Request R =
      makeRequest(nullptr, P.gridDim, P.blockDim, P.sharedMem, P.stream);
  R.Shape.Cooperative = Cooperative;
  return R;
}

template <typename T>
static std::optional<Request> readRuntimeLaunchEx(const void *Parameters) {
  const T &P = *static_cast<const T *>(Parameters);
  return P.config ? std::optional(makeRequest(*P.config, nullptr))
                  : std::nullopt;
}

const std::vector<LaunchCall> &launchcheck::launchCalls() {
  static const auto &Calls = *new std::vector<LaunchCall>{
      {DRIVER(cuLaunchKernel), readLaunch<cuLaunchKernel_params>},
      {DRIVER(cuLaunchKernel_ptsz), readLaunch<cuLaunchKernel_ptsz_params>},
      {DRIVER(cuLaunchKernelEx), readLaunchEx<cuLaunchKernelEx_params>},
      {DRIVER(cuLaunchKernelEx_ptsz),
       readLaunchEx<cuLaunchKernelEx_ptsz_params>},
      {DRIVER(cuLaunchCooperativeKernel),
       readLaunch<cuLaunchCooperativeKernel_params, true>},
      {DRIVER(cuLaunchCooperativeKernel_ptsz),
       readLaunch<cuLaunchCooperativeKernel_ptsz_params, true>},
      {DRIVER(cuGraphAddKernelNode_v2),
       readKernelNode<cuGraphAddKernelNode_v2_params>},
      {DRIVER(cuGraphKernelNodeSetParams_v2),
       readKernelNode<cuGraphKernelNodeSetParams_v2_params>},
      {DRIVER(cuGraphExecKernelNodeSetParams_v2),
       readKernelNode<cuGraphExecKernelNodeSetParams_v2_params>},
      {DRIVER(cuGraphAddNode), readAnyNode<cuGraphAddNode_params>},
      {DRIVER(cuGraphAddNode_v2), readAnyNode<cuGraphAddNode_v2_params>},
      {DRIVER(cuGraphNodeSetParams), readAnyNode<cuGraphNodeSetParams_params>},
      {DRIVER(cuGraphExecNodeSetParams),
       readAnyNode<cuGraphExecNodeSetParams_params>},
      // CUDA 12 refuses some of these by itself. It passes graph nodes on.
      {RUNTIME(cudaLaunchKernel_v7000),
       readRuntimeLaunch<cudaLaunchKernel_v7000_params>},
      {RUNTIME(cudaLaunchKernel_ptsz_v7000),
       readRuntimeLaunch<cudaLaunchKernel_ptsz_v7000_params>},
      {RUNTIME(cudaLaunchKernelExC_v11060),
       readRuntimeLaunchEx<cudaLaunchKernelExC_v11060_params>},
      {RUNTIME(cudaLaunchKernelExC_ptsz_v11060),
       readRuntimeLaunchEx<cudaLaunchKernelExC_ptsz_v11060_params>},
      {RUNTIME(cudaLaunchCooperativeKernel_v9000),
       readRuntimeLaunch<cudaLaunchCooperativeKernel_v9000_params, true>},
      {RUNTIME(cudaLaunchCooperativeKernel_ptsz_v9000),
       readRuntimeLaunch<cudaLaunchCooperativeKernel_ptsz_v9000_params, true>}};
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
