// Which twins each kernel gets, and every reason for none.
// RUN: %clang -isystem %cuda/include/cccl -fplugin=%plugin %option-repair -O2 --offload-arch=sm_90 -fgpu-rdc --cuda-device-only -S -emit-llvm %s -o %t.ll
// RUN: grep -oE '@\w+__lc3_reason = .*c"[^\]*|ptx_kernel void @\w+__lc3\w*' %t.ll | sed -E 's/.*@(\w+).*c"/\1 /; s/.*@//' | sort > %t.got
// RUN: sed -n 's/^.*\/\/ GETS: //p' %s | grep -v '%t' | tr '|' '\n' | sort | diff - %t.got
// RUN: ptxas --version && %clang -isystem %cuda/include/cccl -fplugin=%plugin %option-repair -O2 --offload-arch=sm_90 -fgpu-rdc --cuda-device-only -c %s -o %t.o
#include <cassert>
#include <cooperative_groups.h>
#include <cuda/atomic>
#define KERNEL(name) extern "C" __global__ void name(int *p)
extern "C" __device__ int external();
extern "C" __device__ __attribute__((weak)) int replaceable() { return 0; }
__device__ int (*hook)();
struct Huge { char bytes[32760]; };

KERNEL(alone) { *p = __shfl_sync(~0, threadIdx.x, 1); printf("%d", *p); assert(*p); } // GETS: alone__lc3_split
KERNEL(moved) { asm("mov.u32 %0, %%ctaid.y;" : "=r"(*p)); } // GETS: moved__lc3_split
KERNEL(counted) { cuda::atomic_ref<int, cuda::thread_scope_device>(*p).fetch_add(1); } // GETS: counted__lc3_split
KERNEL(ranked) { p[cooperative_groups::this_grid().thread_rank()] = 1; } // GETS: ranked__lc3_split

KERNEL(barrier) { __syncthreads(); } // GETS: barrier__lc3_whole|barrier__lc3_reason has a block barrier
KERNEL(shares) { extern __shared__ int s[]; *p = s[0]; } // GETS: shares__lc3_whole|shares__lc3_reason uses shared memory
KERNEL(scoped) { atomicAdd_block(p, 1); } // GETS: scoped__lc3_whole|scoped__lc3_reason has a block-scoped atomic or fence
KERNEL(fenced) { __threadfence_block(); } // GETS: fenced__lc3_whole|fenced__lc3_reason has a block-scoped atomic or fence
KERNEL(waits) { while (*(volatile int *)p) {} } // GETS: waits__lc3_whole|waits__lc3_reason has a loop that may wait on a volatile or atomic read
KERNEL(locks) { while (atomicCAS(p, 0, 1)) {} } // GETS: locks__lc3_whole|locks__lc3_reason has a loop that may wait on a volatile or atomic read
KERNEL(named) { asm("bar.sync 1, 64;"); } // GETS: named__lc3_whole|named__lc3_reason has the PTX instruction 'bar.sync', through which threads may meet
KERNEL(placed) { asm("mov.u32 %0, %%warpid;" : "=r"(*p)); } // GETS: placed__lc3_whole|placed__lc3_reason reads %warpid, which belongs to the block

KERNEL(indirect) { *p = hook(); } // GETS: indirect__lc3_reason makes an indirect call
__device__ float row(float) { return blockIdx.y / 65536; }
template <typename F> __device__ float apply(F &f) { return f(0); }
KERNEL(resolved) { *p = apply(row); } // GETS: resolved__lc3_reason makes an indirect call
__device__ int tree(int n) { return n ? tree(n - 1) * tree(n / 2) + threadIdx.x : 1; }
KERNEL(recursive) { *p = tree(*p); } // GETS: recursive__lc3_reason is recursive, and a twin's stack might not fit
KERNEL(grows) { printf("%p", __builtin_alloca(*p)); } // GETS: grows__lc3_reason calls alloca, and a twin's stack might not fit
KERNEL(parameter) { asm("ld.param.u32 %0, [parameter_param_0];" : "=r"(*p)); } // GETS: parameter__lc3_reason has PTX that names its function's parameters or stack
KERNEL(unseen) { *p = external(); } // GETS: unseen__lc3_reason calls 'external', which is not defined in its file
KERNEL(weak) { *p = replaceable(); } // GETS: weak__lc3_reason calls a variadic function, a weak function or a kernel
KERNEL(clustered) { *p = __nvvm_read_ptx_sreg_clusterid_x(); } // GETS: clustered__lc3_reason reads %clusterid.x, which shows the physical launch
KERNEL(syncs) { asm("barrier.cluster.arrive;"); } // GETS: syncs__lc3_reason uses clusters
KERNEL(peeks) { asm("{ .reg .u32 t; mov.u32 t, %%nctaid.x; mov.u32 %0, t; }" : "=r"(*p)); } // GETS: peeks__lc3_reason reads %nctaid, which shows the physical launch
KERNEL(strange) { asm("pmevent 1;"); } // GETS: strange__lc3_reason has the PTX instruction 'pmevent', which is not known to be safe
extern "C" __global__ void full(Huge) {} // GETS: full__lc3_reason has parameters that leave no room for a twin's

// No launch can need a twin of this one.
static __global__ void alwaysValid() {}
void launch() { alwaysValid<<<1, 32>>>(); }
