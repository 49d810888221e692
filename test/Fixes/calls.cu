// RUN: rm -rf %t && mkdir %t && cd %t && cp %s a.cu
// RUN: %S/Inputs/fix.sh unbounded-dim
// RUN: FileCheck %s --implicit-check-not='not fixed' < notes
// RUN: grep -v '// *\(CHECK\|TEXT\|RUN\)' a.cu | FileCheck %s --check-prefix=TEXT
#define TRY(call) do { if (cudaError_t failed = call) return failed; } while (0)
#define FOR_EACH_WIDTH(width, ...) if (width == 4) { using T = float; __VA_ARGS__ } else { using T = double; __VA_ARGS__ }
template <class T> __global__ void norm() {}
cudaError_t dispatched(int width, unsigned short d) {
  FOR_EACH_WIDTH(width, {
    auto kernel = norm<T>;
    TRY(cudaLaunchKernel((void *)kernel, 1, 1, nullptr, d, 0));
    // CHECK: note: fixed: the kernel opts in
  });
  return cudaSuccess;
}
// TEXT: auto kernel = norm<T>;
// TEXT-NEXT: if (d > 48 * 1024) {
// TEXT: cudaFuncSetAttribute((void *)kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, d);
// TEXT: {{^    }}TRY(cudaLaunchKernel((void *)kernel, 1, 1, nullptr, d, 0));

static __global__ void kept() {}
bool keepsResult(unsigned short d) {
  cudaError_t status = cudaLaunchKernel((void *)kept, 1, 1, nullptr, d, 0);
  // CHECK: a.cu:[[@LINE-1]]:{{.*}} note: fixed: the kernel opts in
  return status == cudaSuccess;
}
// TEXT: cudaFuncSetAttribute((void *)kept,
// TEXT: {{^  }}cudaError_t status = cudaLaunchKernel(

static __global__ void other() {}
void asBody(bool wanted, unsigned short d) {
  if (wanted) cudaLaunchKernel((void *)other, 1, 1, nullptr, d, 0);
  // CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: the call does not start a statement of a block
}
void withEffect(unsigned short bytes) {
  cudaLaunchKernel((void *)other, 1, 1, nullptr, bytes++, 0);
  // CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: an argument of the call may have an effect
}
void longGrid(int rows) {
  cudaLaunchKernel((void *)other, dim3(1, rows), 1, nullptr, 0, 0);
  // CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: the launch is not written with <<<>>>
}
#ifdef PRECISE
typedef double real;
#else
typedef float real;
#endif
template <class T> __global__ void deduced(T *) {}
void byAlias(real *v, unsigned short bytes) {
  deduced<<<1, 1, bytes>>>(v);
  // CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: only the launch's arguments say which kernel is meant
}
