// Which block sizes a kernel gets twins with fewer registers for.
// RUN: %clang -fplugin=%plugin %option-repair -O2 --offload-arch=sm_90 --cuda-device-only -S %s -o - \
// RUN:   | sed '/^.visible .entry .*[^(]$/d' | grep -oE 'entry \w+_capped\w*|maxntid [0-9]+' | paste - - | sort | FileCheck %s --implicit-check-not=entry
// CHECK: entry heavy__lc3_capped maxntid 1024
// CHECK: entry heavy__lc3_capped_to_fit maxntid 512
// CHECK: entry known__lc3_capped maxntid 1024
// CHECK: entry known__lc3_capped_to_fit maxntid 384
// CHECK: entry light__lc3_capped maxntid 1024

template <int N> __device__ __forceinline__ void hold(float *p) {
  float values[N];
#pragma unroll
  for (int i = 0; i < N; ++i) values[i] = p[i];
  __syncthreads();
#pragma unroll
  for (int i = 0; i < N; ++i) p[N - i] = values[i] * values[(i + 1) % N];
}
extern "C" __global__ void tiny(float *p) { hold<4>(p); }
extern "C" __global__ void light(float *p) { hold<40>(p); }
extern "C" __global__ void heavy(float *p) { hold<150>(p); }
extern "C" __global__ void known(float *p) { hold<150>(p); }
void launch(float *p) { known<<<1, 384>>>(p); }
