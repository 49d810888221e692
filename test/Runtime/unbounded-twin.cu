// Under -fgpu-rdc a twin that keeps a call has no bound, and its kernel's holds all the same.
// RUN: %link --launchcheck=instrument %s -o %t
// RUN: not %run STANDIN_TRACE=1 LAUNCHCHECK_OPTIONS=mode=repair %t 2>&1 | FileCheck %s --implicit-check-not='ran '
// CHECK: ran bounded__lc3_whole <<<(1, 1, 1), (128, 1, 1)
// CHECK: error: the block has 256 threads, above the __launch_bounds__ of 128

struct Parameter { long long words[23]; };
extern "C" __global__ void __launch_bounds__(128) bounded() {}
extern "C" __global__ void bounded__lc3_whole(Parameter) {}
int main() {
  bounded<<<1, dim3(1, 1, 128)>>>();
  bounded<<<1, 256>>>();
}
