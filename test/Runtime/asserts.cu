// A twin that fails an assert has run, and its report says what the printed indices stand for.
// RUN: %link --launchcheck=repair -O2 %s -o %t.built
// RUN: %nvcc %s -o %t.o && %link %t.o -o %t.plain
// RUN: %run %t.built 2>&1 | FileCheck %s
// RUN: %run launchcheck-run --mode=repair %t.plain 2>&1 | FileCheck %s
// RUN: (%run STANDIN_ASSERT=1 %t.built 2>&1 || true) | FileCheck %s --check-prefix=FAILS
// RUN: (%run STANDIN_ASSERT=1 launchcheck-run --mode=repair %t.plain 2>&1 || true) | FileCheck %s --check-prefix=FAILS
#include <cassert>
#include <cstdio>

extern "C" __global__ void checks(int *p) { assert(p); }
extern "C" __global__ void trusts(int *p) {}

int main(int one, char **) {
  // FAILS: grid.y is 70000
  // FAILS: note: corrected: {{.*}} a failed assert prints
  // FAILS: the launch gave 710
  // CHECK: the twin's block [B,0,0] and thread [T,0,0], which stand for blockIdx (B % 2, B / 2 % 70000, B / 140000) and threadIdx (0, T, 0)
  checks<<<dim3(2, 70000, 3), dim3(one, 5)>>>(nullptr);
  fprintf(stderr, "the launch gave %d\n", cudaGetLastError());
  // CHECK: blockIdx (B / 2, 0, 0) and threadIdx ((B % 2 * 1024 + T) % 64, (B % 2 * 1024 + T) / 64, 0)
  checks<<<9, dim3(64 * one, 32)>>>(nullptr);
  // CHECK: block [X,Y,Z] {{.*}} blockIdx ((X + 1750000000 * (Y + 2 * Z)) % 50000,
  checks<<<dim3(50000, 70000), one>>>(nullptr);
  // CHECK: the kernel sees the shape that was asked for{{$}}
  trusts<<<dim3(one, 70000), 1>>>(nullptr);
}
