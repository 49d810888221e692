//===- Wraps.h - Sums that NVVM took not to wrap --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// NVVM 7 uses the hardware's limits on the indices for one thing. Where they
// show that the 32-bit sum in p[i + C] cannot wrap, it extends i to 64 bits and
// adds C to the address. The sum is then gone from the PTX. Beyond the limits
// it may wrap after all, and the PTX would go past the place that the source
// names.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_PTX_WRAPS_H
#define LAUNCHCHECK_LIB_PTX_WRAPS_H

#include "Function.h"
#include "launchcheck/Rules/Launch.h"

namespace launchcheck::ptx {

/// All the launches whose sizes lie between those of two.
struct Shapes {
  Launch Least, Most;
};

/// Whether an address in \p F may differ from its source's, in one of the
/// launches. \p Bound is the most threads that the kernel was compiled for.
bool mayHideWrap(const Function &F, const Shapes &Asked, uint32_t Bound);

} // namespace launchcheck::ptx

#endif // LAUNCHCHECK_LIB_PTX_WRAPS_H
