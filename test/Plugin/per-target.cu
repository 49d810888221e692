// Only a device run sees a bound that depends on __CUDA_ARCH__.
// RUN: %clang -fplugin=%plugin -fsyntax-only --offload-arch=sm_80 --offload-arch=sm_90 %s 2>&1 | FileCheck %s --implicit-check-not=warning:
// CHECK: warning: the block has 256 threads, above the __launch_bounds__ of 128
// CHECK: note: this is the kernel as it is compiled for sm_90
#if __CUDA_ARCH__ >= 900
constexpr int Bound = 128;
#elif defined(__CUDA_ARCH__)
constexpr int Bound = 256;
#else
constexpr int Bound = 1;
#endif
__global__ void __launch_bounds__(Bound) k() {}
void launch() { k<<<1, 256>>>(); }
