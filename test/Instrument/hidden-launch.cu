// A launch that only the host side sees still needs a twin.
// RUN: %clang -fplugin=%plugin %option-repair --offload-arch=sm_90 --cuda-device-only -S %s -o - | grep __lc3_split
static __global__ void k() {}
void proved() { k<<<1, 32>>>(); }
#ifndef __CUDA_ARCH__
void hidden(int n) { k<<<dim3(1, n), 32>>>(); }
#endif
