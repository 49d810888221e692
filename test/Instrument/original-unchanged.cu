// Twins leave the code of the kernel itself as it was.
// DEFINE: %{kernel} = -O3 --offload-arch=sm_90 --cuda-device-only -S %s -o - | sed -n '/entry kernel(/,/^}/p' | sed -E 's/BB[0-9]+/BB/g'
// RUN: %clang %{kernel} > %t.plain
// RUN: %clang -fplugin=%plugin %option-repair %{kernel} > %t.repair
// RUN: grep ctaid %t.plain && diff %t.plain %t.repair
static __device__ int stage(int v) {
  __shared__ int tile[64];
  tile[threadIdx.x] = v;
  __syncthreads();
  return tile[63 - threadIdx.x];
}
extern "C" __global__ void kernel(int *p) { p[blockIdx.y / 65536] = stage(p[blockIdx.x]); }
