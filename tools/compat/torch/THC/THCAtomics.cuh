//===- THCAtomics.cuh - For a CPU-only torch ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include <ATen/cuda/Atomic.cuh>
