// A program that asks the device, or another file, before it launches is not at fault.
// RUN: %check %option-arch=sm_75,sm_90 %option-enable=unbounded-dim %verify %s
#include <cstdlib>
#include <cstring>
#include <initializer_list>
__global__ void k() {}
static cudaError_t allow(int bytes) { return cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes); }

void fallsBack() {
  int bytes = 100000;
  if (allow(bytes) != cudaSuccess) bytes = 32768;
  k<<<1, 32, bytes>>>();
}
void tries() {
  for (int bytes : {200000, 96000, 48000})
    if (allow(bytes) == cudaSuccess) return k<<<1, 32, bytes>>>();
}
void asksLater() {
  allow(100000);
  if (cudaGetLastError() == cudaSuccess) k<<<1, 32, 100000>>>();
}
void catches() {
  int bytes = 100000;
  try {
    if (allow(bytes) != cudaSuccess) throw 1;
  } catch (...) {
    bytes = 1000;
  }
  k<<<1, 32, bytes>>>();
}
void dies() {
  if (allow(100000) != cudaSuccess) exit(1);
  k<<<1, 32, 100000>>>(); // expected-warning {{on sm_75}}
}
void onlyIfLarge(unsigned short items) {
  if (items * 8 > 49152 && allow(items * 8) != cudaSuccess) return;
  k<<<1, 32, items * 8>>>();
}

void byName() {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  if (!strstr(device.name, "H100")) return;
  allow(100000);
  k<<<1, 32, 100000>>>();
}
class Product {
  bool large;
public:
  Product();
  void run();
};
void Product::run() {
  if (large) allow(100000), k<<<1, 32, 100000>>>(); // expected-remark {{on sm_75}}
}

struct Shape { int block; };
struct Judge { void load(const Shape &); bool agrees(); };
void show(const Shape &), ask(const Shape &, bool *), dump(const void *);
// Another file may cast const away, unless the object itself is constant. A library does not.
void shown() { Shape s{2048}; show(s); k<<<1, s.block>>>(); } // expected-remark {{block-dim}}
void chosenBy() { Shape s{1}; show(s); if (s.block == 1) k<<<1, 2048>>>(); } // expected-remark {{block-dim}}
struct Tile { int rows; void print() const; };
void printed() { Tile t{2048}; t.print(); k<<<1, t.rows>>>(); } // expected-remark {{block-dim}}
void constant(int n) { const Shape s{n ? 2048 : 2048}; show(s); k<<<1, s.block>>>(); } // expected-warning {{block-dim}}
void unrelated() { Shape s{1}; show(s); k<<<s.block, 2048>>>(); } // expected-warning {{block-dim}}
void uploaded(void *to) { Shape s{2048}; cudaMemcpy(to, &s, sizeof s, cudaMemcpyDefault); k<<<1, s.block>>>(); } // expected-warning {{block-dim}}
void asked() { Shape s{2048}; bool fits; ask(s, &fits); if (fits) k<<<1, s.block>>>(); }
void loaded(Judge &judge) { Shape s{2048}; judge.load(s); if (judge.agrees()) k<<<1, s.block>>>(); }
struct Base { virtual void tune() const; };
struct Plan : Base { mutable int block = 2048; };
void prepare(const Base &);
void tuned() { Plan plan; prepare(plan); k<<<1, plan.block>>>(); }
void dumped() { Plan plan; dump(&plan); k<<<1, plan.block>>>(); }

static int line(int number = __builtin_LINE()) { return number; }
void lines() {
  int first = line();
  k<<<1, line() - first>>>();
}
