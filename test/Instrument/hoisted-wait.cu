// The kernel reads its flag in every round, and the optimiser would make its twin read it once.
// RUN: %clang -fplugin=%plugin %option-repair -O3 --offload-arch=sm_90 --cuda-device-only -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=@waits__lc3
// CHECK: @waits__lc3_reason = {{.*}}has a loop that may wait, on a read that its twin would not repeat
__device__ __noinline__ void peek(int *flag, int *seen) { *seen = *flag; }
extern "C" __global__ void waits(int *flag) { for (int seen = 0; !seen;) peek(flag, &seen); }
