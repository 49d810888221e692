// What a kernel's PTX allows, as nvcc writes it. ptxas accepts every twin.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: nvcc -w -arch=sm_90 -fatbin %s -o image
// RUN: grep -oP '^KERNEL\(\K\w+' %s | %write-twins . 90 image | FileCheck %s
// RUN: for twin in *.ptx; do ptxas -w -arch=sm_90 $twin -o /dev/null || exit; done
#include <cassert>
#include <cooperative_groups.h>
#include <cstdio>
#include <cuda/atomic>
#include <cuda/barrier>
#define KERNEL(name) extern "C" __global__ void name(int *p, int n)

// CHECK: indices: any, splits
__device__ __noinline__ int inner() { return blockIdx.y; }
__device__ __noinline__ void outer(int *p) { p[inner()] = threadIdx.z; }
KERNEL(indices) { outer(p + gridDim.x); }
// CHECK-NEXT: services: any, splits
KERNEL(services) { assert(p); printf("%s %f", "x", sinf(n)); free(malloc(n)); }
// CHECK-NEXT: variables: any, splits
__constant__ int scale[4];
__device__ int table[3] = {5, 6, 7};
__managed__ int managed;
KERNEL(variables) { static int own; *p = scale[n] + scale[2] + table[1] + managed + own++; }
// CHECK-NEXT: reference: any, splits
__device__ float T_ref = 300;
KERNEL(reference) { *p = T_ref++; }
// CHECK-NEXT: hints: any, splits
KERNEL(hints) { asm volatile("discard.global.L2 [%0], 128; applypriority.global.L2::evict_normal [%0], 128; brkpt;" :: "l"(p)); }
// CHECK-NEXT: groups: any, splits
KERNEL(groups) {
  cuda::atomic_ref<int, cuda::thread_scope_device>(p[cooperative_groups::this_grid().thread_rank()]).fetch_add(1);
}
// CHECK-NEXT: legacy: any, splits
KERNEL(legacy) { short x; asm("mov.u16 %0, %%tid.x;" : "=h"(x)); *p = x; }
// CHECK-NEXT: shadows: any, splits
KERNEL(shadows) { asm("{ .reg .u32 table; mov.u32 table, %%ctaid.y; add.u32 %0, table, 1; }" : "=r"(*p)); }

// CHECK-NEXT: barrier: any, whole: has a block barrier
KERNEL(barrier) { __shared__ int s; s = n; __syncthreads(); *p = s; }
// CHECK-NEXT: dynamic: any, whole: uses shared memory
KERNEL(dynamic) { extern __shared__ int tile[]; *p = tile[n]; }
// CHECK-NEXT: copies: any, {{.*}}whole: has a block barrier
KERNEL(copies) {
  __shared__ alignas(16) int tile[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> done;
  init(&done, 1);
  __syncthreads();
  cuda::memcpy_async(tile, p, cuda::aligned_size_t<16>(sizeof tile), done);
  done.arrive_and_wait();
  *p = tile[n];
}
// CHECK-NEXT: scoped: any, whole: has a block-scoped atomic or fence
KERNEL(scoped) { atomicAdd_block(p, n); }
// CHECK-NEXT: warp: any, whole: reads %warpid
KERNEL(warp) { asm("mov.u32 %0, %%warpid;" : "=r"(*p)); }

// CHECK-NEXT: polls: any, waits, whole: has a loop that may wait on a volatile or atomic read
KERNEL(polls) { while (!*(volatile int *)p) {} }
// CHECK-NEXT: rereads: any, waits, whole: has a loop that may wait for another thread's store
KERNEL(rereads) { while (!*p) asm volatile("" ::: "memory"); }
// CHECK-NEXT: asks: any, waits
__device__ __noinline__ void peek(int *p, int *seen) { *seen = *p; }
KERNEL(asks) { for (int seen = 0; !seen; ) peek(p, &seen); }

// CHECK-NEXT: indirect: refused: the kernel makes an indirect call
__device__ int (*chosen)() = inner;
KERNEL(indirect) { *p = chosen(); }
// CHECK-NEXT: address: refused: the kernel takes the address of 'inner'
KERNEL(address) { chosen = inner; }
// CHECK-NEXT: recursive: refused: the kernel is recursive
__device__ __noinline__ int walk(int *p, int n) { return n ? walk(p, n - 1) ^ walk(p, p[n]) : *p; }
KERNEL(recursive) { *p = walk(p, n); }
// CHECK-NEXT: allocates: refused: the kernel calls alloca
KERNEL(allocates) { volatile int *a = (int *)alloca(n); a[*p] = 1; *p = a[1]; }
// CHECK-NEXT: cluster: refused: the kernel reads %clusterid, which shows the physical launch
KERNEL(cluster) { asm("mov.u32 %0, %%clusterid.x;" : "=r"(*p)); }
// CHECK-NEXT: vector: refused: the kernel reads %tid, which shows the physical launch
KERNEL(vector) { asm("{ .reg .u32 a, b, c; mov.v4.u32 {%0, a, b, c}, %%tid; }" : "=r"(*p)); }
// CHECK-NEXT: unknown: refused: the kernel has the PTX instruction 'pmevent', which is not known to be safe
KERNEL(unknown) { asm volatile("pmevent 1;"); }
// CHECK-NEXT: spaces: refused: the kernel asks which memory an address is in
KERNEL(spaces) { *p = __isGlobal(n ? scale : p); }
// CHECK-NEXT: unrelated: any, splits
KERNEL(unrelated) { *p = __isGlobal((int *)(size_t)p[1]) + scale[n]; }
// CHECK-NEXT: walks: any, splits
__constant__ int weights[64];
KERNEL(walks) { for (const int *w = n & 1 ? weights : weights + 8; w != weights + n; ++w) *p = *p * 3 + *w; }
// CHECK-NEXT: vectors: any, splits
// RUN: grep -l vectors_twin *.ptx | xargs grep -c 'ld.global.nc.u32 .*from+' | grep -x 4
KERNEL(vectors) { *(int4 *)p = *(const int4 *)(weights + 5); ((int4 *)p)[1] = *(const int4 *)(weights + 12); }
// CHECK-NEXT: wide: any, splits
// RUN: grep -l wide_twin *.ptx | xargs grep 'mov.b64 .*low, .*high'
__device__ __noinline__ double through(const double *anywhere) { return *anywhere; }
KERNEL(wide) { *p = through((double *)(weights + n)) + through((double *)p) + ((const char4 *)weights)[n].w * ((const char4 *)weights)[n].x; }
// CHECK-NEXT: narrows: refused: the kernel uses a constant's offset as a number, {{.*}}; build with launchcheck-clang++
KERNEL(narrows) { unsigned offset = __cvta_generic_to_constant(scale + n); *p = *(int *)__cvta_constant_to_generic(offset); }
// CHECK-NEXT: stores: refused: the kernel uses a constant's offset as a number
KERNEL(stores) { *(size_t *)p = __cvta_generic_to_constant(scale + n); }
// CHECK-NEXT: given: refused: the kernel uses a constant's offset as a number
KERNEL(given) { *p = *(int *)__cvta_constant_to_generic(n); }
