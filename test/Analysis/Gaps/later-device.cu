// A miss: a test of the device hides a size that some of the devices it admits lack.
// XFAIL: *
// RUN: %check --offload-arch=sm_86 %verify %s
static __global__ void k() {}
void run(const cudaDeviceProp &device) {
  cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 140000);
  if (device.major == 8) k<<<1, 32, 140000>>>(); // expected-warning {{shared-memory}}
}
