// An opt-in allows the bytes that it names, and only if it succeeds.
// RUN: %check %option-enable=unbounded-dim %verify %s
// RUN: %check %option-enable=unbounded-dim %s 2>&1 | FileCheck %s
template <int> static __global__ void k() {}
constexpr auto Bytes = cudaFuncAttributeMaxDynamicSharedMemorySize;

void none(int bins) {
  k<0><<<1, 64, bins * sizeof(int)>>>(); // expected-warning {{'bins' > 12288}}
  // CHECK: note: {{.*}}cudaFuncSetAttribute(k<0>, cudaFuncAttributeMaxDynamicSharedMemorySize, bins * sizeof(int))
}
void tooFew(unsigned short bins) {
  cudaFuncSetAttribute(k<1>, Bytes, 50000);
  k<1><<<1, 64, bins * 2>>>(); // expected-warning {{'bins' > 25000}}
}
void exact(unsigned short bins) {
  cudaFuncSetAttribute(k<2>, Bytes, bins * 2);
  k<2><<<1, 64, bins * 2>>>();
}
void mayFail(unsigned short bins) {
  cudaFuncSetAttribute(k<3>, Bytes, bins * 8);
  k<3><<<1, 64, bins * 8>>>(); // expected-warning {{nothing bounds the dynamic shared size}}
}
void checked(unsigned short bins) {
  if (cudaFuncSetAttribute(k<4>, Bytes, bins * 8) != cudaSuccess) return;
  k<4><<<1, 64, bins * 8>>>();
}
void onlyWhenLarge(unsigned short bins) {
  if (bins * 2 > 65536) cudaFuncSetAttribute(k<5>, Bytes, bins * 2);
  k<5><<<1, 64, bins * 2>>>(); // expected-warning {{'bins' > 24576}}
}
void byAddress(unsigned short bins) {
  cudaLaunchKernel((void *)k<6>, 1, 64, nullptr, bins * 2, 0); // expected-warning {{'bins' > 24576}}
}
void inItems(int bins) {
  if (cudaFuncSetAttribute(k<7>, Bytes, bins) != cudaSuccess) return;
  k<7><<<1, 64, bins * sizeof(int)>>>(); // expected-warning {{'bins' > 0}}
}
void unrelated(int n, int m) {
  cudaFuncSetAttribute(k<8>, Bytes, n);
  k<8><<<1, 64, m>>>(); // expected-warning {{fails when m > n [}}
  // CHECK: note: when 'm' is 2 and 'n' is 1,
}
void fewerRows(int rows, int columns, int most) {
  cudaFuncSetAttribute(k<9>, Bytes, most * columns * 4);
  k<9><<<1, 64, rows * columns * 4>>>(); // expected-warning {{fails when rows * columns * 4 > most * columns * 4 [}}
}
void withinIt(unsigned short n, unsigned short m) {
  cudaFuncSetAttribute(k<10>, Bytes, n);
  if (m <= n) k<10><<<1, 64, m>>>();
}
