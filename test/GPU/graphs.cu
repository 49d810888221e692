// launchcheck-run explains the refusals of the driver's rarer calls.
// BUILD: $NVCC -w $S/graphs.cu -o graphs -lcuda
// TRY: bin/launchcheck-run -- ./graphs; test $? = 1
// SEE: graphs.cu:\d+: error: grid.y is 70001
// SEE: graphs.cu:\d+: error: grid.y is 70002
// SEE: graphs.cu:\d+: error: grid.y is 70003
// SEE: graphs.cu:\d+: error: .*grid.x.* 7\b.*\[launchcheck-cluster\]
// SEE: graphs.cu:\d+: error: .*\[launchcheck-cooperative\]
// NOT: driver-refused|shared-opt-in
// TRY: bin/launchcheck-run -- ./graphs later; test $? = 1
// SEE: error: the cluster has 16 blocks.*\n.*cuGraphInstantiateWithFlags
// SEE: error: grid.x is 9,.*\n.*cuGraphKernelNodeCopyAttributes
// SEE: ^0 from cuGraphKernelNodeCopyAttributes\(Fitting

#include <cstdio>
#include <cuda.h>

#undef cuGraphAddKernelNode
extern "C" CUresult cuGraphAddKernelNode(CUgraphNode *, CUgraph,
                                         const CUgraphNode *, size_t,
                                         const CUDA_KERNEL_NODE_PARAMS_v1 *);

__global__ void kernel() {}

#define SHOW(Call) std::printf("%d from %s\n", Call, #Call)

/// Faults that a node comes to have after it was accepted.
static void spoilNodes(CUfunction F, CUgraph Graph) {
  constexpr auto Large = CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED;
  auto Add = [&](unsigned Blocks, unsigned Cluster) {
    CUgraphNode Node;
    CUDA_KERNEL_NODE_PARAMS_v1 Parameters{F, Blocks, 1, 1, 32, 1, 1};
    cuGraphAddKernelNode(&Node, Graph, nullptr, 0, &Parameters);
    CUlaunchAttributeValue Value = {};
    Value.clusterDim = {Cluster, 1, 1};
    if (Cluster)
      cuGraphKernelNodeSetAttribute(Node, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                                    &Value);
    return Node;
  };
  CUgraphNode Pairs = Add(2, 2), Fitting = Add(8, 0), Odd = Add(9, 0);
  SHOW(cuGraphKernelNodeCopyAttributes(Fitting, Pairs));
  SHOW(cuGraphKernelNodeCopyAttributes(Odd, Pairs));
  cuFuncSetAttribute(F, Large, 1);
  Add(16, 16);
  cuFuncSetAttribute(F, Large, 0);
  CUgraphExec Runnable;
  SHOW(cuGraphInstantiateWithFlags(&Runnable, Graph, 0));
}

int main(int Argc, char **) {
  CUfunction F;
  CUstream Stream;
  CUgraph Graph;
  CUgraphNode Node;
  CUgraphExec Runnable;
  cudaGetFuncBySymbol(&F, reinterpret_cast<void *>(kernel));
  cuStreamCreate(&Stream, 0);
  cuGraphCreate(&Graph, 0);
  if (Argc > 1) {
    spoilNodes(F, Graph);
    return 0;
  }
  CUDA_KERNEL_NODE_PARAMS_v1 Old{F, 1, 70001, 1, 1, 1, 1};
  SHOW(cuGraphAddKernelNode(&Node, Graph, nullptr, 0, &Old));
  cuFuncSetBlockShape(F, 1, 1, 1);
  SHOW(cuLaunchGrid(F, 1, 70002));
  CUDA_LAUNCH_PARAMS One{F, 1, 70003, 1, 1, 1, 1, 0, Stream};
  SHOW(cuLaunchCooperativeKernelMultiDevice(&One, 1, 0));

  // The driver refuses each of these at once.
  auto Try = [&](unsigned Blocks, CUlaunchAttributeID Id,
                 CUlaunchAttributeValue Value) {
    cuGraphCreate(&Graph, 0);
    Old = {F, Blocks, 1, 1, 1024, 1, 1};
    cuGraphAddKernelNode(&Node, Graph, nullptr, 0, &Old);
    SHOW(cuGraphKernelNodeSetAttribute(Node, Id, &Value));
    SHOW(cuGraphInstantiateWithFlags(&Runnable, Graph, 0));
  };
  CUlaunchAttributeValue Value = {};
  Value.clusterDim = {2, 1, 1};
  Try(7, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, Value);
  Value.cooperative = 1;
  Try(60000, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, Value);

  // A node keeps the allowance that it was added with.
  constexpr auto Allowance = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  cuFuncSetAttribute(F, Allowance, 60000);
  cuGraphCreate(&Graph, 0);
  Old = {F, 1, 1, 1, 1, 1, 1, 60000};
  cuGraphAddKernelNode(&Node, Graph, nullptr, 0, &Old);
  cuFuncSetAttribute(F, Allowance, 1000);
  SHOW(cuGraphInstantiateWithFlags(&Runnable, Graph, 0));
}
