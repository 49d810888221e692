// RUN: %check -fgpu-rdc %verify %s
// RUN: %clang -fplugin=%plugin -fgpu-rdc -fsyntax-only --offload-arch=sm_90 %s 2>&1 | grep warning: | count 1
__global__ void child() {}
__global__ void parent(int n) {
  child<<<n, 256>>>();
  child<<<n, dim3(64, 64)>>>(); // expected-warning {{[launchcheck-block-threads]}}
}
