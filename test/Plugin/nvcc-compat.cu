// RUN: not launchcheck-clang++ -fsyntax-only --offload-arch=sm_90 %s
// RUN: launchcheck-clang++ --launchcheck-nvcc-compat -fsyntax-only --offload-arch=sm_90 %verify %s --cuda-host-only
// RUN: launchcheck-clang++ --launchcheck-nvcc-compat -c --offload-arch=sm_90 %s -o %t.o
__global__ void k(float *p) { __stcs(p, max(*p, 1.0f)); }
bool isUsable(float *p) { return isfinite(*p); }
void launch(float *p) {
  k<<<1, max(2048, min(1, 2u))>>>(p); // expected-warning {{block.x is 2048}}
}
