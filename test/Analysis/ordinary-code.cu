// RUN: %check -Wno-switch-bool %verify %s
#include <cassert>
#include <cmath>
static __global__ void k(int) {}
void keep(void *);
void log();

struct Settings { int block = 2048, *target = nullptr; };
void heap(bool early) {
  auto *s = new Settings;
  log();
  k<<<1, s->block>>>(0); // expected-warning {{block.x is 2048}}
  keep(s);
  k<<<1, s->block>>>(0);
  Settings *late = nullptr;
  switch (early) {
  case true: late = new Settings; keep(late); break;
  default: return;
  }
  late->block = 4096;
  log();
  k<<<1, late->block>>>(0);
}

void argumentArray(int *device) {
  int n = 2048, held = 2048, *pointer = &held;
  void *arguments[] = {&n, &pointer};
  cudaLaunchKernel((void *)k, 1, 32, arguments, 0, 0);
  cudaDeviceSynchronize();
  cudaLaunchKernel((void *)k, 1, n, arguments, 0, 0); // expected-warning {{block.x is 2048}}
  k<<<1, held>>>(0);
  *(int *)arguments[0] = 32;
  k<<<1, n>>>(0);
}

void asserted(int n, int maxThreads) {
  const int block = 2048;
  assert(n % block == 0);
  k<<<n / block, block>>>(n); // expected-warning {{block.x is 2048}}
  if (maxThreads / block < 1) return;
  k<<<1, block>>>(n); // expected-remark {{block.x is 2048}}
}

void math() {
  k<<<1, pow(10, 4)>>>(0); // expected-warning {{block.x is 10000}}
  k<<<1, 1 << (int)ceil(log2(1500))>>>(0); // expected-warning {{block.x is 2048}}
  k<<<1, lround(1024.5)>>>(0); // expected-warning {{block.x is 1025}}
  k<<<1, lround(1024.4)>>>(0);
  k<<<1, 1u << (32 - __builtin_clz(1025 - 1))>>>(0); // expected-warning {{block.x is 2048}}
  k<<<1, 1u << (32 - __builtin_clz(1024 - 1))>>>(0);
}

static void launchRows(long rows) { k<<<dim3(1, rows), 32>>>(0); } // expected-warning {{grid.y is 250000}}
static void drive(long rows, void (*action)(long)) { action(rows); }
void byPointer() { drive(250000, launchRows); }

// Callers bound the input, so this is for unbounded-dim.
void rounded(int n) {
  int threads = 1;
  while (threads < n) threads *= 2;
  k<<<1, threads>>>(0);
}
