// RUN: %clang -fplugin=%plugin %option-instrument -O2 --offload-arch=sm_90 --cuda-host-only -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not='!dbg'
// RUN: %clang -fplugin=%plugin %option-instrument=all -O2 --offload-arch=sm_90 --cuda-host-only -S -emit-llvm %s -o - | FileCheck %s --check-prefix=ALL
__global__ void k() {}

// A proved launch costs one branch on its result.
// CHECK-LABEL: define {{.*}} @proved(
// CHECK-NOT: __launchcheck
// CHECK: [[RESULT:%.*]] = {{.*}}call {{.*}} @cudaLaunchKernel(
// CHECK-NEXT: icmp eq i32 [[RESULT]], 0
// CHECK-NEXT: br i1
// CHECK: @__launchcheck_launch({{.*}}, ptr null, i32 [[RESULT]])
// ALL-LABEL: define {{.*}} @proved(
// ALL: @__launchcheck_launch({{.*}} @cudaLaunchKernel, i32 0)
extern "C" void proved() { k<<<1, 32>>>(); }

// The launches of a macro share a place, so one proof does not serve both.
// CHECK-LABEL: define {{.*}} @mixed(
// CHECK-COUNT-2: @__launchcheck_launch({{.*}} @cudaLaunchKernel, i32 0)
#define BOTH(n) k<<<1, 32>>>(); k<<<n, 32>>>()
extern "C" void mixed(int n) { BOTH(n); }

// The user's overload of a driver function is no wrapper of CUDA's, so its
// launch is a site of its own.
// CHECK-LABEL: define {{.*}} @overloaded(
// CHECK: @__launchcheck_driver_launch({{.*}} @cuLaunchKernel, i32 0)
#include <cuda.h>
template <class T> static CUresult cuLaunchKernel(CUfunction f, T n) {
  return cuLaunchKernel(f, 1, n, 1, 32, 1, 1, 0, nullptr, nullptr, nullptr);
}
#define WITH_PROVED(f, n) k<<<1, 32>>>(); cuLaunchKernel(f, n)
extern "C" void overloaded(CUfunction f, int n) { WITH_PROVED(f, n); }
