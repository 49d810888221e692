// Which kernels may wait for another thread. Twins from Clang and from each compiler's PTX agree.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: sed -nE 's/^WAITS.(\w+).*/\1 waiting/p; s/^ENDS.(\w+).*/\1 independent/p' %s | sort > wanted
// DEFINE: %{built} = -fplugin=%plugin %option-repair --offload-arch=sm_90 --cuda-device-only -S -emit-llvm %s -o - \
// DEFINE:   | sed -nE 's/^@(\w+)__lc3_(split|whole)_(waiting|independent) .*/\1 \3/p' | sort
// RUN: %clang -O3 %{built} | diff - wanted
// Without optimisation atomicAdd is a call, whose result could be anything.
// RUN: %clang -O0 %{built} | diff - <(sed '/^queue /s/independent/waiting/' wanted)
// DEFINE: %{judged} = %s -o image && cut -d' ' -f1 wanted | %write-twins . 90 image \
// DEFINE:   | sed -E 's/: \w+, waits.*/ waiting/; s/: \w+, (splits|whole).*/ independent/' | diff - wanted
// RUN: nvcc -w -arch=sm_90 -ptx %{judged}
// RUN: %clang -O3 --offload-arch=sm_90 --cuda-device-only -S %{judged}
#define WAITS(name) extern "C" __global__ void name(int *p, int *q, int n)
#define ENDS WAITS
#define FENCE asm volatile("" ::: "memory")
__device__ __noinline__ int peek(int *p) { FENCE; return *p; }
__device__ __noinline__ void peekInto(int *p, int *seen) { FENCE; *seen = *p; }

WAITS(polling) { while (!*(volatile int *)p) {} }
WAITS(locking) { while (atomicCAS(p, 0, 1)) {} }
WAITS(fenced) { while (!*p) FENCE; *q = 1; }
WAITS(bounded) { for (int i = 0; i < n && !*p; ++i) FENCE; *q = *p; }
WAITS(warp) { while (!*p) __syncwarp(); *q = 1; }
WAITS(aliased) { while (!*p) q[n++ & 7] += 1; }
WAITS(called) { while (!peek(p)) {} *q = 1; }
WAITS(asking) { for (int seen = 0; !seen;) peekInto(p, &seen); }
WAITS(nested) { while (true) { FENCE; if (*p) { q[1] = 2; if (threadIdx.x < n) break; } } *q = 1; }
WAITS(relayed) { __shared__ int done; do { if (!threadIdx.x) done = *p; __syncthreads(); } while (!done); *q = 1; }
WAITS(withBarrier) { __syncthreads(); while (atomicAdd(p, 0) < n) {} }
WAITS(assembled) { asm volatile("{ .reg .pred s; .reg .u32 v; again: ld.u32 v, [%0]; setp.eq.u32 s, v, 0; @s bra again; }" :: "l"(p)); }
WAITS(cached) { for (int v = 0; !v;) asm volatile("ld.global.nc.u32 %0, [%1];" : "=r"(v) : "l"(size_t(p)) : "memory"); *q = 1; }
WAITS(each) { for (int i = 0; i < n; ++i) while (!p[i]) FENCE; *q = 1; }
WAITS(allocating) { void *got; while (!(got = malloc(n))) {} *(void **)q = got; }
WAITS(prefix) { for (int i = 0; i < n;) { __syncwarp(); while (p[i]) ++i; } *q = 1; }
WAITS(restarting) { int i; do { FENCE; for (i = 0; p[i]; ++i) {} } while (i < n); *q = 1; }

// An address that changes need not move on.
WAITS(circling) { for (int i = 0; !p[i]; i = (i + 1) % n) FENCE; *q = 1; }
WAITS(circlingAliased) { for (int i = 0; !p[i]; i = (i + 1) % n) q[i] += 1; }
WAITS(alternating) { for (int i = 0; !p[i & 1]; ++i) FENCE; *q = 1; }
WAITS(shortRing) { for (unsigned short i = n; !p[i]; ++i) FENCE; *q = 1; }
WAITS(shortIndex) { for (int i = n; !p[(signed char)i]; ++i) FENCE; *q = 1; }
WAITS(flipping) { for (int i = n; !p[i];) asm volatile("sub.s32 %0, 1, %0;" : "+r"(i) :: "memory"); *q = 1; }
WAITS(stalling) { for (int i = 0; i < n;) { if (p[i]) ++i; FENCE; } *q = 1; }
WAITS(swaying) { for (int i = 0; p[i] != 7; i += q[i] ? 1 : -1) FENCE; *q = 1; }
WAITS(following) { for (int i = 0; i < n; i = p[i]) FENCE; *q = 1; }

// Nor need a counter come nearer to its bound, or an interval shrink.
WAITS(receding) { for (int i = 0; *p < n + i; ++i) FENCE; *q = 1; }
WAITS(cutShort) { for (int i = 0; i < (*p ? 0 : n); ++i) FENCE; *q = *p; }
WAITS(stuck) { for (int low = 0; low < n;) { int mid = (low + n) / 2; if (p[mid]) n = mid; else low = mid; FENCE; } *q = n; }
WAITS(backingOff) { for (unsigned tries = n; tries && !*p; tries /= 2) FENCE; *q = *p; }
WAITS(semaphore) { while (atomicAdd(p, 1) >= n) atomicSub(p, 1); }
WAITS(returning) { while (atomicAdd(p, 1) < n) atomicSub(p, 1); }
WAITS(addingZero) { while (atomicAdd(p, n) < 100) {} }

ENDS(once) { *q = atomicAdd(p, 1); }
ENDS(strided) { for (int i = threadIdx.x; i < n; i += 32) if (p[i]) q[i] = *p; }
ENDS(tiled) { for (int i = 0; i < n; ++i) { q[i] = p[i]; __syncthreads(); } }
ENDS(counting) { for (int i = threadIdx.x; i < n; i += blockDim.x) if (p[i] > 3) atomicAdd(p + n + p[i], 1); }
ENDS(scanning) { int i = 0; while (p[i] != n) ++i; *q = i; }
ENDS(column) { int i = 0; while (p[i * n + threadIdx.x]) q[i++] = 1; }
ENDS(search) { int low = 0; while (low < n) { int mid = (low + n) / 2; if (p[mid] < 7) low = mid + 1; else n = mid; } *q = low; }
ENDS(exactSearch) { for (int low = 0; low <= n;) { int mid = low + (n - low) / 2; if (p[mid] == 7) { *q = mid; return; } if (p[mid] < 7) low = mid + 1; else n = mid - 1; } }
ENDS(bracketing) { unsigned low = 0, high = n; while (high - low > 1) { unsigned mid = (low + high) >> 1; if (p[mid] <= 7) low = mid; else high = mid; } *q = low; }
ENDS(lowerBound) { for (size_t count = n; count;) { size_t half = count / 2; if (p[half] < 7) { p += half + 1; count -= half + 1; } else count = half; } *q = *p; }
ENDS(sparse) { for (int j = p[threadIdx.x]; j < p[threadIdx.x + 1]; ++j) q[threadIdx.x] += p[n + j]; }
ENDS(sparseWarps) { for (int i = blockIdx.x; i < n; i += gridDim.x) for (int j = p[i] + threadIdx.x; j < p[i + 1]; j += 32) q[j] = i; }
ENDS(sparseDense) { for (int j = p[blockIdx.x]; j < p[blockIdx.x + 1]; ++j) for (int k = 0; k < n; ++k) q[k] += p[j] * p[k]; }
ENDS(sparseSparse) { for (int j = p[blockIdx.x]; j < p[blockIdx.x + 1]; ++j) for (int c = p[n + j], k = p[c]; k < p[c + 1]; ++k) q[k] += j; }
ENDS(indirectBound) { for (int j = 0; j < (*(int **)p)[threadIdx.x]; ++j) ((char *)q)[j] = 1; }
ENDS(computedBound) { for (int j = 0; j < p[0] * p[1] / 4; ++j) q[j] = 1; }
ENDS(appending) { for (int i = threadIdx.x; i < n; i += blockDim.x) if (p[i]) q[1 + atomicAdd(q, 1)] = i; }
ENDS(queue) { for (int i; (i = atomicAdd(p, 1)) < n;) q[i] = i; }
