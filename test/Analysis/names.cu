// A function is the toolkit's or the standard library's by its home, not by its name.
// RUN: mkdir -p %t && cp %s %t/cuda_runtime.h
// RUN: %check -isystem %S/Inputs/system %option-remarks %verify -x cuda %t/cuda_runtime.h
#include <vendor.h>
static __global__ void k() {}

static void go(unsigned y) { k<<<dim3(1, y), 64>>>(); } // expected-remark {{dynamic}}
void small() { go(4); }
void cudaBig(unsigned y) { go(y); }
void cuda_bad() { k<<<1, 2048>>>(); } // expected-remark {{faulty}} expected-warning {{block-dim}}
int cudaGetDeviceCount(int *count, int scale = 2048) { return *count = scale; }
static int ceil(int v) { return v * 32; }
extern "C" int forward(int);
extern "C" int assume(int *);

void user() {
  k<<<1, forward(64)>>>(); // expected-remark {{dynamic}}
  k<<<1, forward(4096)>>>(); // expected-remark {{dynamic}}
  k<<<1, ceil(64)>>>(); // expected-remark {{faulty}} expected-warning {{block.x is 2048}}
  int threads = 64;
  assume(&threads);
  k<<<1, threads>>>(); // expected-remark {{dynamic}}
}

void thirdParty() {
  k<<<1, expect(64)>>>(); // expected-remark {{dynamic}}
  k<<<1, max(1, 64)>>>(); // expected-remark {{dynamic}}
  k<<<1, move(64)>>>(); // expected-remark {{faulty}} expected-warning {{block.x is 2048}}
  cudaRun(k, 4096); // expected-warning {{block.x is 4096}}
}
