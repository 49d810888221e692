// launchcheck-run sees each of the driver's ways to launch, however it is bound.
// RUN: rm -rf %t && mkdir %t && cd %t && nvcc -arch=sm_90 -ptx -DKERNELS %s -o kernels.ptx
// RUN: for flags in '' -fno-plt -Wl,-z,now; do \
// RUN:   clang++ -xc++ -w -g1 -isystem %cuda/include $flags %s -L%build/test/stand-in -lcuda -o program && \
// RUN:   (%run STANDIN_ARGUMENT=1 STANDIN_TRACE=1 launchcheck-run --mode=repair ./program 2>&1 || true) \
// RUN:   | FileCheck %s --implicit-check-not='{{error:|^compiled}}' || exit; done
// RUN: (%run STANDIN_RUNNING=1 launchcheck-run --mode=repair ./program capture 2>&1 || true) | FileCheck %s --check-prefix=CAPTURE
// RUN: (%run launchcheck-run ./program future newer 2>&1 || echo status $?) | FileCheck %s --check-prefix=FUTURE
#ifdef KERNELS
__device__ int count;
extern "C" __global__ void k(int *p) { p[blockIdx.y] = count; }
#else
#include <cuda.h>
#include <fstream>
#include <string>
#undef cuGraphAddKernelNode
extern "C" CUresult cuGraphAddKernelNode(CUgraphNode *, CUgraph, const CUgraphNode *, size_t, const CUDA_KERNEL_NODE_PARAMS_v1 *);

static CUfunction load(CUmodule &module, bool wraps = false) {
  std::string text;
  std::getline(std::ifstream("kernels.ptx"), text, '\0');
  const void *wrapper[] = {(void *)0x1466243b1, text.c_str(), nullptr};
  cuModuleLoadData(&module, wraps ? wrapper : wrapper[1]);
  text.assign(text.size(), 'x');
  CUfunction k;
  cuModuleGetFunction(&k, module, "k");
  return k;
}

int main(int argc, char **) {
  CUmodule module;
  CUfunction k = load(module);
  // cuBLAS loads its code this way.
  static char kept[] = ".version 8.0";
  CUlibrary library;
  CUlibraryOption preserved = CU_LIBRARY_BINARY_IS_PRESERVED;
  cuLibraryLoadData(&library, kept, nullptr, nullptr, 0, &preserved, nullptr, 1);
  CUjit_option bare = CU_JIT_TARGET_FROM_CUCONTEXT;
  cuLibraryLoadData(&library, kept, &bare, nullptr, 1, nullptr, nullptr, 0);
  size_t value = 0x1234, size = sizeof value;
  void *arguments[] = {&value}, *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &value, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, nullptr};
  if (argc == 2) {
    // CAPTURE: not corrected: loading a twin waits
    cuLaunchKernel(k, 1, 70000, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
    cuStreamBeginCapture(nullptr, {});
    // CAPTURE: note: corrected:
    cuLaunchKernel(k, 1, 70000, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
    // CAPTURE: the capture ended with 0
    return !fprintf(stderr, "the capture ended with %d\n", cuStreamEndCapture(nullptr, nullptr));
  }
  if (void *found; argc == 3) {
    // FUTURE-NOT: cuLaunchKernelEx
    // FUTURE: does not know cuLaunchKernel as CUDA 14.0 has it
    // FUTURE: status 2
    cuGetProcAddress("cuLaunchKernelEx", &found, 14000, 0, nullptr);
    return cuGetProcAddress("cuLaunchKernel", &found, 14000, 0, nullptr);
  }
  // CHECK: compiled k__lc3_from_ptx
  // CHECK: argument 0x1234
  // CHECK: driver-calls.cu:[[#@LINE+1]]: warning: grid.y is 70001
  cuLaunchKernel(k, 1, 70001, 1, 1, 1, 1, 0, nullptr, nullptr, extra);
  size = 4;
  // CHECK: error: grid.y is 70002
  // CHECK: not corrected: its arguments do not match
  cuLaunchKernel(k, 1, 70002, 1, 1, 1, 1, 0, nullptr, nullptr, extra);
  // The limits are those of the stream's context.
  // CHECK: error: {{.*}} above the limit of 101376 on Stand-in 1
  cuLaunchKernel(k, 1, 1, 1, 1, 1, 1, 150000, CUstream(0x101), arguments, nullptr);

  // CHECK: error: grid.y is 70003
  cuFuncSetBlockShape(k, 32, 1, 1);
  cuLaunchGrid(k, 1, 70003);
  // CHECK: error: block.z is 65
  CUDA_LAUNCH_PARAMS both[] = {{k, 1, 1, 1, 1, 1, 1}, {k, 1, 1, 1, 1, 1, 65}};
  cuLaunchCooperativeKernelMultiDevice(both, 2, 0);
  // CHECK: error: grid.y is 70004
  CUDA_KERNEL_NODE_PARAMS_v1 first{k, 1, 70004, 1, 1, 1, 1};
  cuGraphAddKernelNode(nullptr, nullptr, nullptr, 0, &first);

  CUgraph graph;
  CUgraphNode node;
  cuGraphCreate(&graph, 0);
  CUDA_KERNEL_NODE_PARAMS second{k, 16, 1, 1, 1, 1, 1, 60000};
  void *add;
  cuGetProcAddress("cuGraphAddKernelNode", &add, 12000, 0, nullptr);
  // CHECK: raised the kernel's allowance
  ((CUresult (*)(CUgraphNode *, CUgraph, void *, size_t, void *))add)(&node, graph, nullptr, 0, &second);
  CUlaunchAttributeValue cluster = {};
  cluster.clusterDim = {3, 1, 1};
  // CHECK: driver-calls.cu:[[#@LINE+1]]: error: {{.*}} [launchcheck-cluster]
  cuGraphKernelNodeSetAttribute(node, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, &cluster);
  cuFuncSetAttribute(k, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
  cluster.clusterDim.x = 16;
  cuGraphKernelNodeSetAttribute(node, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, &cluster);
  // Of the opt-ins that are taken back, the node keeps that for shared memory.
  cuFuncSetAttribute(k, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 0);
  cuFuncSetAttribute(k, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 0);
  // CHECK: driver-calls.cu:[[#@LINE+1]]: error: the cluster has 16 blocks
  cuGraphInstantiateWithFlags(nullptr, graph, 0);

  // CHECK: unloaded k__lc3_from_ptx
  // CHECK-NEXT: compiled k__lc3_from_ptx
  cuModuleUnload(module);
  cuLaunchKernel(load(module, true), 1, 70005, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
}
#endif
