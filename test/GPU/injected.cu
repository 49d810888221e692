// launchcheck-run on a program that nvcc built.
// BUILD: $NVCC $S/injected.cu -o injected -lcuda
// BUILD: $NVCC -cudart=static -Xcompiler=-g0 --default-stream=per-thread $S/injected.cu -o injected-bare -lcuda
// BUILD: $CUDA/bin/nvcc -arch=sm_120 -Xcompiler=-g1 -L$CUDA/lib64 -L$CUDA/lib64/stubs $S/injected.cu -o injected-no-image -lcuda
// TRY: bin/launchcheck-run -- ./injected; test $? = 1
// SEE: injected.cu:\d+: error: grid.y is 70001.*\[launchcheck-grid-dim\]\n.*kernel<<<dim3\(1, 70001\)
// SEE: injected.cu:\d+: error: grid.y is 70002
// SEE: injected.cu:\d+: error: grid.y is 70003
// SEE: injected.cu:\d+: error: grid.y is 70004
// SEE: injected.cu:\d+: error: grid.y is 70005
// SEE: injected.cu:\d+: error: grid.y is 70006
// SEE: injected.cu:\d+: error: grid.y is 70007
// SEE: injected.cu:\d+: error: grid.y is 70008
// SEE: \[launchcheck-cooperative\]
// SEE: \[launchcheck-shared-opt-in\]
// SEE: refused this opt-in
// SEE: ^opt-in: cudaErrorInvalidValue
// TRY: bin/launchcheck-run -- ./injected-bare; test $? = 1
// SEE: injected-bare\+0x\w+: error: grid.y is 70001
// SEE: for source lines
// TRY: bin/launchcheck-run --mode=repair -- ./injected; test $? = 1
// SEE: ^opt-in: cudaSuccess
// SEE: injected.cu:\d+: warning: grid.y is 70001
// SEE: injected.cu:\d+: warning: grid.y is 70004
// SEE: not corrected: it is a graph node that the program built itself
// TRY: bin/launchcheck-run --mode=repair -- ./injected-bare; test $? = 1
// SEE: warning: grid.y is 70001|not corrected: .* link with -cudart=shared
// SEE: warning: grid.y is 70003
// TRY: bin/launchcheck-run -- sh -c './injected-no-image one; true'; test $? = 1
// SEE: injected.cu:\d+: error: .*\[launchcheck-kernel-image\]
// BUILD: $CUDA/bin/nvcc -gencode=arch=compute_90,code=compute_90 -L$CUDA/lib64 -L$CUDA/lib64/stubs $S/injected.cu -o injected-ptx -lcuda
// TRY: CUDA_DISABLE_PTX_JIT=1 CUDA_CACHE_DISABLE=1 bin/launchcheck-run -- ./injected-ptx one; status=$?; ((status == 1 || status == 2))
// SEE: a kernel failed to load, with CUDA_ERROR_JIT_COMPILATION_DISABLED|refused the launch with error 223
// TRY: for program in injected injected-bare; do bin/launchcheck-run ./$program on devices; status=$?; ((status == 1)) || exit $((status + !status)); done
// SEE: (?s)error: block.z is 65.*error: block.z is 65
// BUILD: $CUDA/bin/nvcc -arch=sm_120 -Xlinker=-s -L$CUDA/lib64 -L$CUDA/lib64/stubs -DONE_LAUNCH $S/injected.cu -o injected-stripped -lcuda
// TRY: bin/launchcheck-run -- ./injected-stripped; test $? = 1
// SEE: no code for
// TRY: bin/launchcheck-run -- ./injected one
// NOT: launchcheck
// TRY: bin/launchcheck-run --arch=sm_89 -- ./injected one; test $? = 1
// SEE: above the limit of 101376 on sm_89

#include <cstdio>
#include <cuda.h>

__global__ void kernel() {}

/// Returns the harness's status for "unsupported" with CUDA 13.
static int launchOnDevices() {
#if CUDART_VERSION < 13000
  cudaLaunchParams Launch{reinterpret_cast<void *>(kernel), 1, dim3(1, 1, 65)};
  cudaStreamCreate(&Launch.stream);
  cudaLaunchCooperativeKernelMultiDevice(&Launch, 1);
  return 0;
#else
  return 77;
#endif
}

int main(int Argc, char **) {
#ifdef ONE_LAUNCH
  kernel<<<1, 1>>>();
  return 0;
#endif
  if (Argc > 2)
    return launchOnDevices();
  if (Argc > 1) {
    kernel<<<1, 1>>>();
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                         102400);
    kernel<<<1, 1, 102400>>>();
    return 0;
  }
  kernel<<<dim3(1, 70001), 1>>>();
  cudaLaunchConfig_t Config{dim3(1, 70002), 1};
  cudaLaunchKernelEx(&Config, kernel);
  cudaLaunchCooperativeKernel(kernel, 60000, 32, nullptr);
  CUfunction Function;
  cudaGetFuncBySymbol(&Function, reinterpret_cast<void *>(kernel));
  cuLaunchKernel(Function, 1, 70003, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr);
  CUlaunchConfig DriverConfig{1, 70004, 1, 1, 1, 1};
  cuLaunchKernelEx(&DriverConfig, Function, nullptr, nullptr);

  cudaGraph_t Graph;
  cudaGraphNode_t Node;
  cudaGraphExec_t Runnable;
  cudaGraphCreate(&Graph, 0);
  cudaKernelNodeParams Parameters{reinterpret_cast<void *>(kernel),
                                  dim3(1, 70005), 1};
  cudaGraphAddKernelNode(&Node, Graph, nullptr, 0, &Parameters);
  Parameters.gridDim.y = 1;
  cudaGraphAddKernelNode(&Node, Graph, nullptr, 0, &Parameters);
  cudaGraphInstantiate(&Runnable, Graph);
  Parameters.gridDim.y = 70006;
  cudaGraphKernelNodeSetParams(Node, &Parameters);
  Parameters.gridDim.y = 70007;
  cudaGraphExecKernelNodeSetParams(Runnable, Node, &Parameters);
  cudaGraphNodeParams Any{cudaGraphNodeTypeKernel};
  Any.kernel.func = Parameters.func;
  Any.kernel.gridDim = dim3(1, 70008);
  Any.kernel.blockDim = dim3(1);
  cudaGraphNodeSetParams(Node, &Any);

  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       1 << 20);
  cudaGetLastError();
  kernel<<<1, 1, 60000>>>();
  std::printf("opt-in: %s\n", cudaGetErrorName(cudaGetLastError()));
}
