// No spelling of an assumption reaches a twin. Each would fold the shift away.
// RUN: %clang -std=c++23 -fplugin=%plugin %option-repair -O3 -w --offload-arch=sm_90 --cuda-device-only -S -emit-llvm %s -o - \
// RUN:   | sed -n '/^define.*__lc3_/,/^}/p' | FileCheck %s
#define KERNEL(name, ...) extern "C" __global__ void name(unsigned *p) { unsigned y = blockIdx.y; __VA_ARGS__; *p = y >> 19; }
[[noreturn]] __device__ void impossible() { __builtin_unreachable(); }
[[noreturn]] __device__ void empty() {}
__device__ void assume(bool holds) { if (!holds) impossible(); }
__device__ unsigned fallsOff(unsigned y) { if (y <= 65535) return y; }
__device__ void note(unsigned *p) { p[1] = 1; }

KERNEL(builtin, __builtin_assume(y <= 65535))
KERNEL(attribute, [[assume(y <= 65535)]])
KERNEL(branch, if (y > 65535) __builtin_unreachable())
KERNEL(choice, y <= 65535 ? void() : __builtin_unreachable())
KERNEL(helper, assume(y <= 65535))
KERNEL(returns, if (y > 65535) empty())
KERNEL(ends, y = fallsOff(y))
KERNEL(cases, switch (y / 65536) { case 0: break; default: impossible(); })
KERNEL(later, if (y > 65535) { note(p); impossible(); })
KERNEL(prints, if (y > 65535) { __syncwarp(); printf("never"); impossible(); })
// CHECK-COUNT-10: lshr i32 %{{.*}}, 19

// A check is no assumption.
KERNEL(traps, if (y > 65535) { __trap(); __builtin_unreachable(); })
// CHECK: @traps__lc3_split
// CHECK: call void {{.*}}trap
