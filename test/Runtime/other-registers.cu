// arch= reads another target's registers from the program's machine code.
// RUN: nvcc -w -c -gencode arch=compute_90,code=[sm_90,compute_90] -gencode arch=compute_120,code=sm_120 -Xfatbin=-compress=false -Xcompiler=-g1 %s -o %t.o
// RUN: %link %t.o -o %t
// RUN: not %run launchcheck-run --arch=sm_120 %t 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %run launchcheck-run --arch=sm_86 %t 2>&1 | grep 'kernels that have no machine code for sm_86'
// RUN: %run launchcheck-run --arch=sm_90 %t 2>&1 | count 0
// An instrumented program does not see its own code.
// RUN: %link --launchcheck=instrument %s -o %t.own
// RUN: %run LAUNCHCHECK_OPTIONS=arch=sm_120 %t.own 2>&1 | grep 'covers registers only under launchcheck-run'
#if __CUDA_ARCH__ >= 1200
constexpr int Live = 100;
#else
constexpr int Live = 8;
#endif
__device__ __forceinline__ void churn(unsigned *p, int rounds) {
  unsigned a[Live];
#pragma unroll
  for (int i = 0; i < Live; ++i) a[i] = p[i];
#pragma unroll 1
  while (rounds--)
#pragma unroll
    for (int i = 0; i < Live; ++i) a[i] *= a[(i + 1) % Live];
#pragma unroll
  for (int i = 0; i < Live; ++i) p[i] = a[i];
}
__global__ void fixed(unsigned *p, int rounds) { churn(p, rounds); }
__global__ void fitted(unsigned *p, int rounds) { churn(p, rounds); }
int main() {
  fixed<<<1, 320>>>(nullptr, 0);
  // CHECK: other-registers.cu:[[@LINE+1]]{{.*}} error: {{.*}}[launchcheck-registers]
  fixed<<<1, 1024>>>(nullptr, 0);
  // CHECK: would fail on sm_120
  cudaFuncAttributes limits;
  cudaFuncGetAttributes(&limits, fitted);
  // CHECK: warning: arch= does not cover the registers of a kernel whose limits the program asks for
  fitted<<<1, limits.maxThreadsPerBlock>>>(nullptr, 0);
}
