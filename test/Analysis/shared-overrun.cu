// RUN: %check -isystem %cuda/include/cccl %verify %s
#include <cooperative_groups.h>
static __global__ void stage(float *v) { extern __shared__ float s[]; s[threadIdx.x] = v[0]; }
void elements(float *v) { stage<<<1, 256, 256>>>(v); } // expected-warning {{'stage' needs 1024 bytes of 's', and the launch gives it 256}}
void everyInput(float *v, int n) { stage<<<1, n, n>>>(v); } // expected-warning {{needs 4 bytes of 's' when 'n' is 1, and the launch gives it 1}}
void none(float *v) { stage<<<1, 256>>>(v); } // expected-warning {{missing-shared}}
void bytes(float *v, int n) { stage<<<1, n, n * sizeof(float)>>>(v); }
void givenRoom(float *v, int threads, int room) { stage<<<1, threads, room>>>(v); }
bool fits(int);
void guarded(float *v) { int threads = 256; if (fits(threads)) stage<<<1, threads, 256>>>(v); }

template <typename T> __device__ T *room() { extern __shared__ char raw[]; return reinterpret_cast<T *>(raw); }
struct Pair { int key; double value; };
static __global__ void pairs(int n) {
  Pair *all = room<Pair>();
  for (int i = threadIdx.x; i < n; i += blockDim.x) all[i].value = 0;
}
void otherType(int n) { if (n > 0) pairs<<<1, 64, n * sizeof(double)>>>(n); } // expected-warning {{needs 16 bytes of 'raw' when 'n' is 1}}
void inLaterIteration() { pairs<<<1, 64, 1024>>>(100); } // expected-warning {{needs 1600 bytes}}
void itsType(int n) { pairs<<<1, 64, n * sizeof(Pair)>>>(n); }

static __global__ void two() { extern __shared__ int counts[]; atomicAdd(counts + blockDim.x + threadIdx.x, 1); }
void roomForOne() { two<<<1, 32, 32 * sizeof(int)>>>(); } // expected-warning {{needs 256 bytes}}

template <int Side> __global__ void tile(float *v) { __shared__ float t[Side][Side]; v[0] = t[threadIdx.y][threadIdx.x]; }
void larger(float *v) { tile<16><<<1, dim3(16, 32)>>>(v); } // expected-warning {{'tile<16>' needs 2048 bytes of 't', which has 1024}}
void fitting(float *v) { tile<16><<<1, dim3(16, 16)>>>(v); }
static __global__ void ranked() { __shared__ int s[128]; s[cooperative_groups::this_thread_block().thread_rank()] = 0; }
void byRank() { ranked<<<1, dim3(16, 16)>>>(); } // expected-warning {{needs 1024 bytes}}
static __global__ void left(float *v) { __shared__ float s[64]; v[0] = s[threadIdx.x - 1]; }
void before(float *v) { left<<<1, 64>>>(v); } // expected-warning {{reads 4 bytes before the start of 's'}}

static __global__ void reduce(int first) {
  extern __shared__ float s[];
  for (int half = first; half > 0; half >>= 1)
    if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half];
}
void narrowBlock() { reduce<<<1, 16, 64>>>(32); } // expected-warning {{needs 192 bytes}}
void halving() { reduce<<<1, 64, 256>>>(32); }

// No thread is certain to make these.
static __global__ void byData(const int *at) { __shared__ int s[8]; s[at[0]] = 0; if (at[1]) s[threadIdx.x] = 0; }
static __global__ void byCount(int n) { __shared__ int s[8]; if (threadIdx.x < n) s[threadIdx.x] = 0; }
static __global__ void address(int **out) { __shared__ int s[8]; *out = &s[threadIdx.x]; }
static __global__ void remaining(unsigned m) {
  __shared__ int s[128];
  for (unsigned j = 0;; j += 32) {
    if (threadIdx.x < m - j) s[j + threadIdx.x] = 0;
    if (m - j <= 32) break;
  }
}
static __global__ void wide(size_t m) { __shared__ int s[128]; for (size_t j = 0; m - j >= 4; j += 4) s[j + 3] = 0; }
static __global__ void window() { __shared__ int s[128]; for (int j = 0; j < 1000; ++j) { if (j >= 100 && j < 110) break; s[j] = 0; } }
static __global__ void stops() { __shared__ int s[8]; for (int j = 0; j < 1000; ++j) { if (j == 5) break; s[j] = 0; } }
static __global__ void after(int n) { __shared__ int s[8]; int j = 100; while (j > n) --j; s[j] = 0; }
static __global__ void exits() { __shared__ int s[8]; if (threadIdx.x >= 8) asm("exit;"); s[threadIdx.x] = 0; }
#if __CUDA_ARCH__ >= 700
constexpr int Slots = 64;
#else
constexpr int Slots = 8;
#endif
static __global__ void byTarget() { __shared__ int s[Slots]; s[threadIdx.x] = 0; }
void quiet(int *p, int **q, int n) {
  byData<<<1, 64>>>(p);
  byCount<<<1, 64>>>(n);
  address<<<1, 64>>>(q);
  remaining<<<1, 32>>>(100);
  wide<<<1, 1>>>(100);
  window<<<1, 1>>>();
  stops<<<1, 1>>>();
  after<<<1, 1>>>(4);
  exits<<<1, 64>>>();
  byTarget<<<1, 64>>>();
}

// The host's pass sees another layout than the device's.
static __global__ void tiles(unsigned *out) {
  __shared__ cooperative_groups::block_tile_memory<64> scratch;
  *out = cooperative_groups::this_thread_block(scratch).thread_rank();
}
void librarysLayout(unsigned *out) { tiles<<<1, 64>>>(out); }
template <typename T> struct Storage {
#ifdef __CUDA_ARCH__
  T rest[255];
#endif
  T first;
};
static __global__ void own(float *out) { __shared__ Storage<float> s; *out = ((float *)&s)[threadIdx.x]; }
void ownLayout(float *out) { own<<<1, 256>>>(out); }

// From 448 to 512 there is room, and above that the launch is refused.
static __global__ void fixedPart() { extern __shared__ double sums[]; sums[48 + threadIdx.x % 8] = 1; }
void enoughAtLast(int n) { fixedPart<<<1, dim3(n, 2), n>>>(); }
