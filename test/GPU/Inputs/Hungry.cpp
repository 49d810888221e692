//===- Hungry.cpp - A kernel for LLVM alone, with no CUDA -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

/// As in CUDA.jl, a kernel's first parameter is the compiler's own.
struct KernelState {
  void *ExceptionFlag;
  unsigned Seed;
};

/// It keeps more values alive than 1024 threads have registers for.
extern "C" [[clang::nvptx_kernel]] void hungry(KernelState, unsigned *Values,
                                               int Rounds) {
  constexpr int Count = 100;
  unsigned *Own =
      Values + (__nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() +
                __nvvm_read_ptx_sreg_tid_x()) *
                   Count;
  unsigned Live[Count];
#pragma unroll
  for (int I = 0; I < Count; ++I)
    Live[I] = Own[I];
  for (int Round = 0; Round < Rounds; ++Round) {
#pragma unroll
    for (int I = 0; I < Count; ++I)
      Live[I] = Live[I] * Live[(I + 1) % Count] + Round;
    __nvvm_bar_sync(0);
  }
#pragma unroll
  for (int I = 0; I < Count; ++I)
    Own[I] = Live[I];
}
