// A test of the device is no guard for a target that passes it.
// RUN: %check --offload-arch=sm_86 %verify %s
static __global__ void k() {}
void run(const cudaDeviceProp &device) {
  cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 140000);
  if (device.major == 8) k<<<1, 32, 140000>>>(); // expected-warning {{shared-memory}}
}
