// What is not modelled is unknown, to proofs and to findings.
// RUN: %check -std=c++23 %option-remarks %verify %s
#include <cstdint>
#include <type_traits>
#include <typeinfo>
static __global__ void k() {}

void rows(int i) {
  int v[2][2] = {{128, 128}, {128, 128}}, *p = &v[0][0];
  k<<<1, v[i & 1][i & 1]>>>(); // expected-remark {{proved}}
  p[3] = 2048;
  k<<<1, v[1][1]>>>(); // expected-remark {{dynamic}}
  struct { int a[2]; } w[2] = {{{2048, 2048}}, {{2048, 2048}}};
  w[0].a[i] = 32;
  k<<<1, w[1].a[0]>>>(); // expected-remark {{dynamic}}
}

constexpr int pick() { return std::is_constant_evaluated() ? 2048 : 128; }
constexpr int choose() { if consteval { return 2048; } else { return 128; } }
void evaluated() {
  constexpr int a = pick();
  const int b = choose();
  int c = pick(), d = choose();
  k<<<1, a>>>(); // expected-remark {{faulty}} expected-warning {{block-dim}}
  k<<<1, b>>>(); // expected-remark {{faulty}} expected-warning {{block-dim}}
  k<<<1, dim3(c + d)>>>(); // expected-remark {{proved}}
}

void minusZero() { double z = 0; z = -z; k<<<1, 1 / z < 0 ? 2048 : 128>>>(); } // expected-remark {{faulty}} expected-warning {{block-dim}}

void unsignedWraps() {
  uint32_t tail = 0xFFFFFF00u, head = 0x100u, hash = 12345;
  k<<<(head - tail) / 64, 64>>>(); // expected-remark {{proved}}
  hash = hash * 1103515245ul + 12345;
  k<<<1, 1 + hash / 16777216u>>>(); // expected-remark {{proved}}
  int side = 70000;
  k<<<side * side / sizeof(float), 32>>>(); // expected-remark {{faulty}} expected-warning {{size-overflow}}
}

void notEvaluated(int one, int none) {
  one = 1, none = 0;
  one ?: (k<<<1, 2048>>>(), 0); // expected-remark {{dynamic}}
  (void)typeid((k<<<1, 2048>>>(), 0)); // expected-remark {{dynamic}}
  none ?: throw 1;
  k<<<1, 2048>>>(); // expected-remark {{dynamic}}
}

void casts() {
  int x;
  void *address = &x;
  if (!address) k<<<1, 2048>>>(); // expected-remark {{dynamic}}
  if (reinterpret_cast<uintptr_t>(&x) % 2) k<<<1, 2048>>>(); // expected-remark {{dynamic}}
}

__attribute__((target("default"))) int versioned() { return 64; }
__attribute__((target("sse4.2"))) int versioned() { return 2048; }
void attributes() { k<<<1, versioned()>>>(); } // expected-remark {{dynamic}}

static __global__ void paired() {}
void clusters() { paired<<<3, 32>>>(); } // expected-remark {{dynamic: other code can change the kernel's attributes}}
void pair() { cudaFuncSetAttribute(paired, cudaFuncAttributeRequiredClusterWidth, 2); }
static __global__ void handed() {}
void configure(const void *);
void handedOut() { configure((void *)handed); handed<<<3, 32>>>(); } // expected-remark {{dynamic}}

__device__ void redirect(int *&p, int *to) { p = to; }
__device__ void leave() { asm("exit;"); }
#define DYNAMIC(name, ...) __global__ void name(int *out) { extern __shared__ int s[]; int *p = s; __VA_ARGS__; p[0] = 1; } \
  void name##Launch() { name<<<1, 32>>>(nullptr); }
DYNAMIC(always, *out = min(1, 2)) // expected-remark {{faulty}} expected-warning {{missing-shared}}
DYNAMIC(referred, redirect(p, out)) // expected-remark {{proved}}
DYNAMIC(addressed, *&p = out) // expected-remark {{proved}}
DYNAMIC(captured, [&] { p = out; }()) // expected-remark {{proved}}
DYNAMIC(exited, leave()) // expected-remark {{proved}}
