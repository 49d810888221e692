// Assembly, tables and C++ mean the same shared variable in a twin, and the twin fits.
// RUN: %clang -fplugin=%plugin %option-repair -O2 --offload-arch=sm_90 --cuda-device-only -c %s -o %t.o
// RUN: %clang -fplugin=%plugin %option-repair -O2 --offload-arch=sm_90 --cuda-device-only -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not='{{@(tile|front|back)__lc3}}'
// CHECK-DAG: define {{.*}} @named__lc3_whole(
// CHECK-DAG: define {{.*}} @buffered__lc3_whole(
// CHECK-DAG: @inner__lc3_reason = {{.*}} c"has PTX that names an internal shared variable
// CHECK-DAG: @larger__lc3_reason = {{.*}} c"would need more shared memory as a twin

__device__ __forceinline__ int exchange(int *through, int value) {
  through[threadIdx.x] = value;
  __syncthreads();
  return through[value];
}

__shared__ int tile[8192];
extern "C" __global__ void named(int *p) {
  p[0] = exchange(tile, p[0]);
  asm volatile("ld.shared.u32 %0, [tile];" : "=r"(p[1]));
}

extern "C" __global__ void inner(int *p) {
  __shared__ int own[8192];
  p[0] = exchange(own, p[0]);
  asm volatile("ld.shared.u32 %0, [_ZZ5innerE3own];" : "=r"(p[1]));
}

extern "C" __global__ void larger(int *p) {
  __shared__ int first[8192], second[8192];
  p[0] = exchange(first, p[0]);
  if (threadIdx.z > 64) p[1] = exchange(second, p[1]);
}

__shared__ int front[128], back[128];
extern "C" __global__ void buffered(int *p) {
  int *buffers[2] = {front, back};
  front[threadIdx.x] = p[0];
  __syncthreads();
  p[1] = buffers[0][p[2]];
}
