// RUN: %check %option-enable=unbounded-dim %verify %s
// RUN: %check %option-enable=unbounded-dim %s 2>&1 | FileCheck %s
#include <algorithm>
#include <cmath>
__global__ void k() {}

void products(int B, int NH, int T) {
  k<<<dim3(1, B * NH), 32>>>(); // expected-warning {{fails when B * NH > 65535}}
  k<<<dim3(1, (B * T + 15) / 16), 32>>>(); // expected-warning {{fails when B * T > 1048560}}
  k<<<dim3(1, B * ((T + 7) / 8)), 32>>>(); // expected-warning {{fails when B * ((T + 7) / 8) > 65535}}
  k<<<1, dim3(B, NH, 2)>>>(); // expected-warning {{nothing bounds the block: the launch fails when B * NH * 2 > 1024}}
}

namespace at {
struct TensorBase {
  long *sizes;
  unsigned policy;
  long size(int axis) const { return policy & 2 ? sizes[axis + 4] : sizes[axis]; }
};
} // namespace at
void tensors(const at::TensorBase &x, const at::TensorBase &y) {
  if (x.size(1) != y.size(0)) throw 1;
  k<<<x.size(0), x.size(1)>>>(); // expected-warning {{'x.size(1)' > 1024}}
  if (x.size(2) > 1024) throw 1;
  k<<<1, x.size(2)>>>();
}

struct Tuner { int threads() const; };
dim3 fold(size_t items);
void chosenToFit(const Tuner &tuner, int n) { k<<<fold(n), tuner.threads()>>>(); } // expected-remark {{'tuner.threads()' > 1024}}

struct Shape { long extent[4]; };
#define EXTENT(shape, axis) ((shape) ? (shape)->extent[axis] : 0)
void byMacro(const Shape *in) { k<<<dim3(1, EXTENT(in, 1)), 32>>>(); } // expected-warning {{'in.extent[1]' > 65535}}
#define UNPACK(shape) const long rows = EXTENT(shape, 1)
void unpacked(const Shape *in) { UNPACK(in); k<<<dim3(1, rows), 32>>>(); } // expected-warning {{'rows' > 65535}}

int lost(int n) { return n > 1 ? lost(n - 1) + 1 : 0; }
void tricks(int n, unsigned m) {
  int threads = 1;
  while (threads < n) threads <<= 1;
  k<<<1, threads>>>(); // expected-warning {{'n' > 1024}}
  k<<<1, std::min(threads, 512)>>>();
  k<<<1, 1u << (32 - __builtin_clz(m))>>>(); // expected-warning {{'m' > 1023}}
  int side = std::sqrt(n);
  k<<<1, dim3(side, side)>>>(); // expected-warning {{block}}
  k<<<1, dim3(lost(n), m)>>>(); // expected-warning {{lost(n) * m > 1024}}
}

void exchanged(int n) { k<<<256, (n + 255) / 256>>>(); } // expected-warning {{'n' > 262144}}
// The likelier the fault, the earlier its finding.
// CHECK: B * NH > 65535
// CHECK: B * T > 1048560
// CHECK: 'm' > 1023
// CHECK: 'n' > 262144
// CHECK: note: the launch would be valid with grid and block exchanged

static long roundUp(long v) {
  --v;
  v |= v >> 1; v |= v >> 2; v |= v >> 4; v |= v >> 8; v |= v >> 16; v |= v >> 32;
  return v + 1;
}
void budget(long width, long depth) {
  long x = std::min(512L, roundUp(width)), z = std::min(512 / x, roundUp(depth));
  k<<<1, dim3(x, 1, z)>>>(); // expected-warning {{block.z: the launch fails when 'depth' > 64}}
}

void log();
struct Solver { int atoms, threads; void step(); };
void Solver::step() {
  log();
  k<<<1, atoms>>>(); // expected-warning {{'atoms' > 1024}}
  k<<<1, threads>>>(); // expected-remark {{'threads' > 1024}}
}

__global__ void optedIn() {}
void shared(int experts) {
  k<<<1, 32, experts * sizeof(float)>>>(); // expected-warning {{nothing bounds the dynamic shared size: the launch fails when 'experts' > 12288}}
  if (experts <= 4096) k<<<1, 32, experts * sizeof(float)>>>();
  cudaFuncSetAttribute(optedIn, cudaFuncAttributeMaxDynamicSharedMemorySize, experts);
  optedIn<<<1, 32, experts>>>(); // expected-warning {{'experts' > 232448}}
}

// A condition that the analysis has lost does not hide the input.
void afterLoss(int rows) {
  if (lost(3) != 2) throw 1;
  k<<<dim3(1, rows), 32>>>(); // expected-warning {{'rows' > 65535}}
  if (rows < lost(rows)) k<<<dim3(1, rows), 32>>>();
}

// Where a caller's value is lost, the parameter stands in for it.
template <int> void tall(int rows) { k<<<dim3(1, rows), 32>>>(); } // expected-warning {{'rows' > 65535}}
void caller(int n) { tall<1>(lost(n)); }
template <int> void small(int rows) { k<<<dim3(1, rows), 32>>>(); }
void modest() { small<1>(100); }

struct Base { int batch; };
struct Params : Base {};
#define LAUNCH(p) k<<<dim3(1, p.batch), 32>>>()
void inherited(const Params &params) { LAUNCH(params); } // expected-warning {{'params.batch' > 65535}}

// The same where the caller is itself beyond a function that is too complex.
template <int> void deep(int rows) { k<<<dim3(1, rows), 32>>>(); } // expected-warning {{'rows' > 65535}}
template <int> void between(int n) { deep<1>(lost(n)); }
void tangled(int n) { again: if (--n > 9) goto again; between<1>(n); }

long count(const Shape *), most();
void alike(const Shape *from, const Shape *to) {
  long rows = count(from);
  if (rows != count(to)) throw 1;
  k<<<dim3(1, rows), 32>>>(); // expected-warning {{'rows' > 65535}}
  if (rows <= most()) k<<<dim3(1, rows), 32>>>();
}

// The last condition decides which extents the earlier ones compare.
void transposed(const Shape &in, const Shape &out, int first, int second) {
  long wanted[] = {in.extent[0], in.extent[1], in.extent[2]};
  if (first == second || first > 2 || second > 2) throw 1;
  std::swap(wanted[first], wanted[second]);
  for (int i = 0; i < 3; ++i)
    if (out.extent[i] != wanted[i]) throw 1;
  if (first == 0 && second == 2) k<<<dim3(1, in.extent[0]), 32>>>(); // expected-warning {{> 65535}}
}

// A texture may be linear, and so says nothing of the rows.
__global__ void filter(cudaTextureObject_t) {}
void image(cudaTextureObject_t in, int rows, int batch) {
  filter<<<dim3(1, (rows + 15) / 16), 256>>>(in); // expected-warning {{'rows' > 1048560}}
  filter<<<dim3(1, batch), 256>>>(in); // expected-warning {{'batch' > 65535}}
}
