//===- Graphs.cpp - Launches that are nodes of a graph --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The driver may refuse a node when it is added, edited or given an attribute,
// or only when its graph is instantiated or updated.
//
//===----------------------------------------------------------------------===//

#include "Intercept/Hooks/Hook.h"

using namespace launchcheck;

using NodeV1 = CUDA_KERNEL_NODE_PARAMS_v1;
using NodeV2 = CUDA_KERNEL_NODE_PARAMS_v2;

static void applyAttribute(Request &R, CUlaunchAttributeID Id,
                           const CUlaunchAttributeValue &Value) {
  CUlaunchAttribute Attribute{Id, {}, Value};
  if (Id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
    R.Shape.Cluster.reset();
  else if (unsigned(Id) == SharedMemoryModeAttribute)
    R.Shape.Modes.SharedMemory = Permission::OfKernel;
  else if (unsigned(Id) == ClusterSizeModeAttribute)
    R.Shape.Modes.ClusterSize = Permission::OfKernel;
  R.setAttributes(&Attribute, 1);
  R.setAttributes(nullptr, 0);
}

/// Adds what \p Node holds beside its parameters.
static Request withAttributes(Request R, CUgraphNode Node) {
  std::vector<CUlaunchAttributeID> Ids = {
      CU_LAUNCH_ATTRIBUTE_COOPERATIVE, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
  // An older driver would log our question as the program's error.
  constexpr int HasModes = 13020;
  if (driver()->Version >= HasModes)
    for (unsigned Id : {ClusterSizeModeAttribute, SharedMemoryModeAttribute})
      Ids.push_back(CUlaunchAttributeID(Id));
  for (CUlaunchAttributeID Id : Ids)
    if (CUlaunchAttributeValue Value = {};
        Node && !driver()->cuGraphKernelNodeGetAttribute(Node, Id, &Value))
      applyAttribute(R, Id, Value);
  return R;
}

static Request requestOf(CUgraphNode Node) {
  NodeV2 Parameters = {};
  driver()->cuGraphKernelNodeGetParams(Node, &Parameters);
  Request R = withAttributes(makeNodeRequest(Parameters), Node);
  // A node keeps the allowance that it was accepted with, so a lower one is no
  // fault of its.
  ContextScope Scope(R);
  if (std::optional<Facts> F = queryFacts(R);
      F && R.Shape.Modes.SharedMemory == Permission::OfKernel &&
      R.Shape.DynamicShared > F->Resources.SharedAllowance)
    R.Shape.DynamicShared = 0;
  return R;
}

template <typename Parameters, typename Maker>
static Request readNode(CUfunction, CUgraphNode Node, const Parameters *P,
                        Maker) {
  return withAttributes(makeNodeRequest(*P), Node);
}

/// \p Node is null unless the parameters are for one that exists.
template <typename Parameters, typename Maker>
static CUresult passNode(CUgraphNode Node, const Parameters *P, Maker Make) {
  auto Real = [](CUfunction, CUgraphNode, const Parameters *, Maker M) {
    return M();
  };
  if constexpr (std::is_same_v<Parameters, CUgraphNodeParams>)
    return P && P->type == CU_GRAPH_NODE_TYPE_KERNEL
               ? passNode(Node, &P->kernel, Make)
               : Make();
  else
    return P ? pass<readNode<Parameters, Maker>>(+Real, P->func, Node, P, Make)
             : Make();
}

/// \p Ts say which nodes it follows, and the last gives its parameters.
template <typename... Ts>
static CUresult
addNode(CUresult (*Real)(CUgraphNode *, CUgraph, const CUgraphNode *, Ts...),
        CUgraphNode *Out, CUgraph Graph, const CUgraphNode *After, Ts... Rest) {
  return passNode(nullptr, std::get<sizeof...(Ts) - 1>(std::tie(Rest...)),
                  [&] { return Real(Out, Graph, After, Rest...); });
}

template <typename Parameters>
static CUresult setNode(CUresult (*Real)(CUgraphNode, Parameters *),
                        CUgraphNode Node, Parameters *P) {
  return passNode(Node, P, [&] { return Real(Node, P); });
}

template <typename Parameters>
static CUresult
setRunnableNode(CUresult (*Real)(CUgraphExec, CUgraphNode, Parameters *),
                CUgraphExec Runnable, CUgraphNode Node, Parameters *P) {
  return passNode(Node, P, [&] { return Real(Runnable, Node, P); });
}

template <typename Parameters>
static CUresult getNode(CUresult (*Real)(CUgraphNode, Parameters *),
                        CUgraphNode Node, Parameters *P) {
  return mayAccessNode(nullptr, Node) ? Real(Node, P)
                                      : CUDA_ERROR_INVALID_VALUE;
}

/// A graph fails for many reasons that are no launch's, so only a node that
/// breaks a rule is reported.
static void explainNode(const Request &R, CUresult Result) {
  if (breaksRule(R))
    refused(R, Result);
}

static CUresult setNodeAttribute(PFN_cuGraphKernelNodeSetAttribute_v11000 Real,
                                 CUgraphNode Node, CUlaunchAttributeID Id,
                                 const CUlaunchAttributeValue *Value) {
  if (!mayAccessNode(nullptr, Node))
    return CUDA_ERROR_INVALID_VALUE;
  CUresult Result = Real(Node, Id, Value);
  if (Result && Node && Value)
    slowPath([&] {
      Request R = requestOf(Node);
      applyAttribute(R, Id, *Value);
      explainNode(R, Result);
    });
  return Result;
}

static CUresult
copyNodeAttributes(PFN_cuGraphKernelNodeCopyAttributes_v11000 Real,
                   CUgraphNode Node, CUgraphNode From) {
  if (!mayAccessNode(nullptr, Node))
    return CUDA_ERROR_INVALID_VALUE;
  CUresult Result = Real(Node, From);
  if (Result && Node)
    slowPath(
        [&] { explainNode(withAttributes(requestOf(Node), From), Result); });
  return Result;
}

static void explainGraph(CUgraph Graph, CUresult Result) {
  size_t Count = 0;
  if (!Graph || driver()->cuGraphGetNodes(Graph, nullptr, &Count) || !Count)
    return;
  std::vector<CUgraphNode> Nodes(Count);
  driver()->cuGraphGetNodes(Graph, Nodes.data(), &Count);
  for (CUgraphNode Node : Nodes) {
    CUgraphNodeType Type;
    if (!Node || driver()->cuGraphNodeGetType(Node, &Type))
      continue;
    if (CUgraph Child; Type == CU_GRAPH_NODE_TYPE_GRAPH &&
                       !driver()->cuGraphChildGraphNodeGetGraph(Node, &Child))
      explainGraph(Child, Result);
    if (Type == CU_GRAPH_NODE_TYPE_KERNEL)
      explainNode(requestOf(Node), Result);
  }
}

template <typename Runnable, typename... Ts>
static CUresult useGraph(CUresult (*Real)(Runnable, CUgraph, Ts...),
                         Runnable Target, CUgraph Graph, Ts... Rest) {
  CUresult Result = Real(Target, Graph, Rest...);
  if (Result)
    slowPath([&] { explainGraph(Graph, Result); });
  return Result;
}

template <typename... Ts>
static CUresult beginCapture(CUresult (*Real)(CUstream, Ts...), CUstream Stream,
                             Ts... Rest) {
  slowPath([] { ++Captures; });
  CUresult Result = Real(Stream, Rest...);
  Captures -= Result != CUDA_SUCCESS;
  return Result;
}

static CUresult endCapture(PFN_cuStreamEndCapture_v10000 Real, CUstream Stream,
                           CUgraph *Graph) {
  CUresult Result = Real(Stream, Graph);
  CUstreamCaptureStatus Status;
  // A capture that went wrong ends too.
  Captures -= Result == CUDA_SUCCESS ||
              Result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
              Result == CUDA_ERROR_STREAM_CAPTURE_UNJOINED ||
              (Result == CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD &&
               !driver()->cuStreamIsCapturing(Stream, &Status) &&
               Status == CU_STREAM_CAPTURE_STATUS_NONE);
  return Result;
}

std::vector<Hook> launchcheck::graphHooks() {
  using Any = CUgraphNodeParams;
  using Edges = const CUgraphEdgeData *;
  return {
#define GRAPH_HOOK LAUNCHCHECK_HOOK
#define NEW_GRAPH_HOOK LAUNCHCHECK_HOOK
#include "Intercept/Hooks/Hooks.def"
  };
}
