// launchcheck-run compiles a twin again where that gives the block more registers.
// RUN: %link --launchcheck=repair -O3 %s -o %t
// RUN: %run STANDIN_TRACE=1 launchcheck-run %t 2>&1 | grep "^ran" | FileCheck %s

extern "C" __global__ void heavyRegs200(int *p) {
#pragma unroll
  for (int i = 0; i < 40; ++i) { p[i] *= p[i + 1]; __syncthreads(); }
}

int main() {
  // CHECK: ran heavyRegs200__lc3_capped_to_fit <<<(1, 1, 1), (1000,
  heavyRegs200<<<1, 1000>>>(nullptr);
  // CHECK: ran heavyRegs200__lc3_capped__lc3_from_ptx <<<(1, 1, 1), (512,
  heavyRegs200<<<1, 512>>>(nullptr);
}
