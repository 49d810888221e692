// arch= leaves out the kernels that a library would not launch there, and says so.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %link -DLIBRARY -shared -fPIC %s -o libcublasLt.so && %link %s -L. -lcublasLt -Wl,-rpath,%t -o program
// RUN: not %run launchcheck-run --arch=sm_80 ./program 2>&1 | FileCheck %s --implicit-check-not=error:
// CHECK: warning: arch= does not cover the kernels that a library chooses for this device
// CHECK: error: the block needs 200003 bytes of shared memory, above the limit of 166912 on sm_80
#define LAUNCH(kernel, bytes) \
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes); kernel<<<1, 1, bytes>>>()
void multiply();
#ifdef LIBRARY
__global__ void nvjet() {}
void multiply() { LAUNCH(nvjet, 200001); }
#else
__global__ void attention_sm90() {}
__global__ void own() {}
// Its name is like the toolkit's, and it is the user's all the same.
__attribute__((noinline)) void cudaLaunchOwn() { LAUNCH(own, 200003); }
// CHECK-NEXT: void cudaLaunchOwn()
int main() {
  multiply();
  LAUNCH(attention_sm90, 200002);
  cudaLaunchOwn();
}
#endif
