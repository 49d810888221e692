// The twin's own IR, run on the host. printf is the way out that a twin may use.
// RUN: %clang -fplugin=%plugin %option-repair -O1 --offload-arch=sm_90 --cuda-device-only -S -emit-llvm %s -o - \
// RUN:   | llvm-extract -func=kernel__lc3_split -rglob=str -S \
// RUN:   | sed -E '/^target|^attributes|^!/d; s/ #[0-9]+|ptx_kernel|, ![a-z]+ ![0-9]+//g; s/@kernel__lc3_split/@twin/; s/@vprintf/@observe/' \
// RUN:   | sed -E 's/@llvm.nvvm.read.ptx.sreg.([a-z]+)\.([xyz])/@\1\2/' > %t.ll
// RUN: clang++ -w -O1 -fPIC %t.ll %build/test/libTwinHarness.a %build/lib/libLaunchCheckSupport.a -o %t
// RUN: %t 1 | FileCheck %s
// CHECK: all threads are right

extern "C" __global__ void kernel() {
  printf("%u%u%u%u%u%u%u%u%u%u%u%u", threadIdx.x, threadIdx.y, threadIdx.z, blockDim.x, blockDim.y, blockDim.z,
         blockIdx.x, blockIdx.y, blockIdx.z, gridDim.x, gridDim.y, gridDim.z);
}
