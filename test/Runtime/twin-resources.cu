// A twin is other machine code, and is launched only if its needs change nothing.
// RUN: %link --launchcheck=repair -O2 %s -o %t
// RUN: not %run STANDIN_TRACE=1 STANDIN_RUNNING=1 %t 2>&1 | FileCheck %s --implicit-check-not='ran '
// RUN: not %run STANDIN_TRACE=1 %t 2>&1 | grep 'ran deepTwinStack1032__lc3_split'
// RUN: not %run STANDIN_GREEN=1 %t 2>&1 | grep -A9 'twin-resources.cu:[0-9:]* error' | grep -c 'may wait for each other' | grep -x 2

extern "C" __global__ void waitsTwinNeeds64(volatile int *flag) { while (!*flag) {} }
extern "C" __global__ void waitsAlike(volatile int *flag) { while (!*flag) {} }
extern "C" __global__ void meetsTwinNeeds64() { __syncthreads(); }
extern "C" __global__ void fitsTwinStack1024() {}
extern "C" __global__ void deepTwinStack1032() {}

int main(int one, char **) {
  dim3 deep(one, 1, 128);
  // 132 multiprocessors hold 16 such blocks each at 32 registers, and 8 at 64.
  waitsTwinNeeds64<<<132 * 8, deep>>>(nullptr);
  // CHECK: ran waitsTwinNeeds64__lc3_whole <<<(1056,
  waitsTwinNeeds64<<<132 * 8 + 1, deep>>>(nullptr);
  // CHECK: not corrected: the kernel's blocks may wait for each other
  waitsAlike<<<9999, deep>>>(nullptr);
  // CHECK: ran waitsAlike__lc3_whole <<<(9999,
  meetsTwinNeeds64<<<9999, deep>>>();
  // CHECK: ran meetsTwinNeeds64__lc3_whole <<<(9999,

  fitsTwinStack1024<<<1, deep>>>();
  // CHECK: ran fitsTwinStack1024__lc3_split
  deepTwinStack1032<<<1, deep>>>();
  // CHECK: not corrected: the twin needs a larger stack, which the driver cannot give while other work runs

  cudaLaunchAttribute later{cudaLaunchAttributeID(99)};
  cudaLaunchConfig_t config{1, deep, 0, nullptr, &later, 1};
  cudaLaunchKernelEx(&config, meetsTwinNeeds64);
  // CHECK: not corrected: it has a launch attribute that may depend on its shape
}
