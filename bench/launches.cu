//===- launches.cu - Launches, built with and without us ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// NAME tells the copies apart.
//
//===----------------------------------------------------------------------===//

namespace NAME {
__global__ void nothing() {}

void launchDynamic(int Count, unsigned Threads, unsigned Bytes) {
  for (int I = 0; I < Count; ++I)
    nothing<<<1, Threads, Bytes>>>();
}

void launchProved(int Count) {
  for (int I = 0; I < Count; ++I)
    nothing<<<1, 32>>>();
}
} // namespace NAME
