//===- Graph.cpp - The stand-in's graphs ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "StandIn.h"
#include <cupti.h>

using namespace standin;

#define API EXPORT CUresult

struct CUgraphNode_st {
  CUDA_KERNEL_NODE_PARAMS Parameters;
  CUlaunchAttribute Cluster = {};

  CUresult verdict() {
    const CUDA_KERNEL_NODE_PARAMS &P = Parameters;
    return standin::verdict(resourcesOf(P.func),
                            {P.gridDimX, P.gridDimY, P.gridDimZ, P.blockDimX,
                             P.blockDimY, P.blockDimZ, P.sharedMemBytes,
                             nullptr, &Cluster, 1});
  }
};

/// It has one node.
struct CUgraph_st {
  CUgraphNode_st Node;
};

API cuGraphCreate(CUgraph *Out, unsigned) { return give(Out, new CUgraph_st); }

API cuGraphAddKernelNode(CUgraphNode *Out, CUgraph Graph,
                         const CUgraphNode *After, size_t Count,
                         const CUDA_KERNEL_NODE_PARAMS *P) {
  return traced(CUPTI_DRIVER_TRACE_CBID_cuGraphAddKernelNode_v2,
                cuGraphAddKernelNode_v2_params{Out, Graph, After, Count, P},
                [&] {
                  CUgraphNode_st New{*P};
                  if (Graph)
                    *Out = &(Graph->Node = New);
                  return New.verdict();
                });
}

API cuGraphKernelNodeGetParams(CUgraphNode Node, CUDA_KERNEL_NODE_PARAMS *Out) {
  return Node ? give(Out, Node->Parameters) : CUDA_ERROR_INVALID_VALUE;
}

API cuGraphNodeGetParams(CUgraphNode, CUgraphNodeParams *Out) {
  return give(&Out->type, CU_GRAPH_NODE_TYPE_KERNEL);
}

API cuGraphKernelNodeSetAttribute(CUgraphNode Node, CUlaunchAttributeID Id,
                                  const CUlaunchAttributeValue *Value) {
  CUgraphNode_st New{Node->Parameters, {Id, {}, *Value}};
  return New.verdict() ? New.verdict() : give(Node, New);
}

API cuGraphKernelNodeGetAttribute(CUgraphNode Node, CUlaunchAttributeID Id,
                                  CUlaunchAttributeValue *Out) {
  return give(Out, Id == Node->Cluster.id ? Node->Cluster.value
                                          : CUlaunchAttributeValue{});
}

API cuGraphGetNodes(CUgraph Graph, CUgraphNode *Out, size_t *Count) {
  if (Out)
    *Out = &Graph->Node;
  return give(Count, 1);
}

API cuGraphNodeGetType(CUgraphNode, CUgraphNodeType *Out) {
  return give(Out, CU_GRAPH_NODE_TYPE_KERNEL);
}

API cuGraphChildGraphNodeGetGraph(CUgraphNode, CUgraph *) {
  return CUDA_ERROR_INVALID_VALUE;
}

API cuGraphInstantiateWithFlags(CUgraphExec *, CUgraph Graph,
                                unsigned long long) {
  // The node's shared memory is not looked at again.
  CUgraphNode_st Node = Graph->Node;
  Node.Parameters.sharedMemBytes = 0;
  return Node.verdict();
}

#undef cuGraphAddKernelNode
API cuGraphAddKernelNode(CUgraphNode *, CUgraph, const CUgraphNode *, size_t,
                         const CUDA_KERNEL_NODE_PARAMS_v1 *P) {
  return CUgraphNode_st{{P->func, P->gridDimX, P->gridDimY, P->gridDimZ,
                         P->blockDimX, P->blockDimY, P->blockDimZ}}
      .verdict();
}
