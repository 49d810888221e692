// RUN: rm -rf %t && mkdir %t && cd %t && cp %s a.cu
// RUN: %S/Inputs/fix.sh unbounded-dim,maybe-empty
// RUN: FileCheck %s --implicit-check-not='not fixed' < notes
// RUN: grep -v '// *\(CHECK\|TEXT\|RUN\)' a.cu | FileCheck %s --check-prefix=TEXT
#include <future>
#include <vector>
static __global__ void k(float *v, int n) { v[blockIdx.x] = n; }
int next();
struct Buffer { float *data; ~Buffer(); operator float *() const { return data; } };
Buffer &scratch();

void effect(float *v, unsigned n, bool on) {
  if (on)
    k<<<n, 1>>>(v, next()); // the last
// CHECK: a.cu:[[@LINE-1]]:{{.*}} note: fixed: the launch is skipped
  else
    v[0] = 0;
}
// TEXT: if (on) {
// TEXT-NEXT: const auto nArg = next();
// TEXT-NEXT: if (n != 0) {
// TEXT-NEXT: k<<<n, 1>>>(v, nArg); // the last
// TEXT-NEXT: }
// TEXT-NEXT: }
void sizeComesFirst(float *v, unsigned n) { k<<<n, 1>>>(v, n++); }
// TEXT: const dim3 grid = n;
// TEXT-NEXT: const auto nArg = n++;
void notCopied(int rows) { if (rows > 0) k<<<dim3(1, rows), 1>>>(scratch(), 1); }
// TEXT: auto &&vArg = scratch();
void onlyOnce(float *v, int rows, std::future<int> &f) { if (rows > 0) k<<<dim3(1, rows), 1>>>(v, f.get()); }
// TEXT: const auto nArg = f.get();
void kernelChangesIt(int rows, float &cursor) { if (rows > 0) k<<<dim3(1, rows), 1>>>(&cursor, cursor); }
// TEXT: const auto nArg = cursor;
void loaded(float *v, int rows) { if (rows > 0) k<<<dim3(1, rows), 1>>>(v, v[0] /* scale */); }
// TEXT: const auto nArg = v[0];
// TEXT: >>>(v, nArg /* scale */);
void getters(std::vector<float> &v, int rows) { if (rows > 0) k<<<dim3(1, rows), 1>>>(v.data(), v.size()); }
// TEXT: >>>(v.data(), v.size());
void underDirective(float *v, unsigned n, bool on) {
  if (on)
#ifdef OTHER
    v[0] = 1;
#else
    k<<<n, 1>>>(v, 1);
#endif
  else
    v[0] = 0;
}
// TEXT: #else{{$}}
// TEXT-NEXT: {
void underPragma(float *v, unsigned n) {
#pragma omp single
  k<<<n, 1>>>(v, next());
}
// TEXT: #pragma omp single
// TEXT-NEXT: {
void silenced(float *v, unsigned n) {
  // NOLINTNEXTLINE(launchcheck-unchecked-launch)
  k<<<n, 1>>>(v, 1);
}
// TEXT: void silenced(
// TEXT-NEXT: if (n != 0) {
// TEXT-NEXT: // NOLINTNEXTLINE
// TEXT-NEXT: k<<<n, 1>>>(v, 1);
void roundsDown(float *v) { int n = 100; k<<<n / 256, 256>>>(v, n); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: a division rounds the size down to 0, so skipping the launch could lose work; by hand, round up
void notAStatement(float *v, unsigned n) { return k<<<n, 1>>>(v, 1); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: the launch is not a statement of its own
