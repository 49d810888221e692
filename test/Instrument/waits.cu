// Which kernels may wait for another thread, at each level of optimisation.
// DEFINE: %{waiting} = -fplugin=%plugin %option-repair --offload-arch=sm_90 --cuda-device-only -S -emit-llvm %s -o - \
// DEFINE:   | grep -oE '^@\w+__lc2_(split|whole)_(waiting|independent)' | sed -E 's/_split|_whole//' | sort | diff - %t.wanted
// RUN: sed -nE 's/^WAITS.(\w+).*/@\1__lc2_waiting/p; s/^ENDS.(\w+).*/@\1__lc2_independent/p' %s | sort > %t.wanted
// RUN: %clang -O0 %{waiting}
// RUN: %clang -O3 %{waiting}
#define WAITS(name) extern "C" __global__ void name(int *p, int *q, int n)
#define ENDS WAITS
#define FENCE asm volatile("" ::: "memory")
__device__ __noinline__ int peek(int *p) { FENCE; return *p; }

WAITS(fenced) { while (!*p) FENCE; *q = 1; }
WAITS(bounded) { for (int i = 0; i < n && !*p; ++i) FENCE; *q = *p; }
WAITS(warp) { while (!*p) __syncwarp(); *q = 1; }
WAITS(aliased) { while (!*p) q[n++ & 7] += 1; }
WAITS(called) { while (!peek(p)) {} *q = 1; }
WAITS(circling) { for (int i = 0; !p[i]; i = (i + 1) % n) FENCE; *q = 1; }
WAITS(nested) { while (true) { FENCE; if (*p) { q[1] = 2; if (threadIdx.x < n) break; } } *q = 1; }
WAITS(relayed) { __shared__ int done; do { if (!threadIdx.x) done = *p; __syncthreads(); } while (!done); *q = 1; }
WAITS(withBarrier) { __syncthreads(); while (atomicAdd(p, 0) < n) {} }
WAITS(assembled) { asm volatile("{ .reg .pred s; .reg .u32 v; again: ld.u32 v, [%0]; setp.eq.u32 s, v, 0; @s bra again; }" :: "l"(p)); }
WAITS(cached) { for (int v = 0; !v;) asm volatile("ld.global.nc.u32 %0, [%1];" : "=r"(v) : "l"(size_t(p)) : "memory"); *q = 1; }

ENDS(strided) { for (int i = threadIdx.x; i < n; i += 32) if (p[i]) q[i] = *p; }
ENDS(tiled) { for (int i = 0; i < n; ++i) { q[i] = p[i]; __syncthreads(); } }
ENDS(search) { int low = 0; while (low < n) { int mid = (low + n) / 2; if (p[mid] < 7) low = mid + 1; else n = mid; } *q = low; }
ENDS(once) { *q = atomicAdd(p, 1); }
