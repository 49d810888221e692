// RUN: %check %option-remarks %verify %s
#include <algorithm>
#include <stdexcept>
__global__ void k() {}
__global__ void __launch_bounds__(512) bounded() {}
__global__ void elsewhere();
static __global__ void sealed() {}
#if __CUDA_ARCH__ >= 900
#define BOUND 64
#else
#define BOUND 1024
#endif
__global__ void __launch_bounds__(BOUND) varies() {}

void kernels() {
  k<<<4, 256>>>(); // expected-remark {{launch is proved valid}}
  k<<<4, 257>>>(); // expected-remark {{dynamic: a block of 257 threads may need too many registers}}
  bounded<<<4, 512>>>(); // expected-remark {{proved}}
  elsewhere<<<4, 32>>>(); // expected-remark {{dynamic: the kernel is defined in another file}}
  varies<<<4, 128>>>(); // expected-remark {{dynamic: the kernel's attributes depend on __CUDA_ARCH__}}
  k<<<4, 32, 16>>>(); // expected-remark {{dynamic: other code can change}}
  sealed<<<4, 32, 16>>>(); // expected-remark {{proved}}
  k<<<4, 2048>>>(); // expected-remark {{faulty}} expected-warning {{block-dim}}
  k<<<4, 2048>>>(); // expected-remark {{faulty}} NOLINT
}

void ranges(int n, bool wide) {
  k<<<(n + 255) / 256, 256>>>(); // expected-remark {{dynamic}}
  k<<<std::clamp(n, 1, 1000), 256>>>(); // expected-remark {{proved}}
  k<<<1, dim3(wide ? 256 : 1, wide ? 1 : 256)>>>(); // expected-remark {{proved}}
  if (n < 1) throw std::invalid_argument("n");
  k<<<(n + 255) / 256, 256>>>(); // expected-remark {{dynamic: grid.x may be too large}}
  k<<<(n - 1) / 256 + 1, 256>>>(); // expected-remark {{proved}}
  for (int rows = 1; rows <= 65535; ++rows) k<<<dim3(1, rows), 32>>>(); // expected-remark {{proved}}
}

static void closed(int n) { k<<<n, 32>>>(); } // expected-remark {{proved}}
inline void merged(int n) { k<<<n, 32>>>(); } // expected-remark {{dynamic}}
template <class T> void instantiated(T n) { k<<<n, 32>>>(); } // expected-remark {{dynamic}}
static void escaping(int n) { k<<<n, 32>>>(); } // expected-remark {{dynamic}}
static void recursive(int n) { k<<<n, 32>>>(); if (n) recursive(n - 1); } // expected-remark {{dynamic}}
void (*pointer)(int) = escaping;
void callers() { closed(1); closed(2); merged(1); instantiated(1); escaping(1); recursive(1); }
