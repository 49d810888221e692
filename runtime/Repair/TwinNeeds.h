//===- TwinNeeds.h - What a twin needs of the device ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A twin is other machine code than its kernel, and may need more registers and
// more stack. These tell whether the program could notice.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPAIR_TWINNEEDS_H
#define LAUNCHCHECK_RUNTIME_REPAIR_TWINNEEDS_H

#include "Driver/Facts.h"

namespace launchcheck {

/// Whether the blocks wait for no other, or as many run at once as the program
/// can have counted on. \p Module holds both functions.
bool keepsResidency(const Launch &L, const Facts &Kernel, const Facts &Twin,
                    CUmodule Module);

/// Whether the twin gets its stack without a wait that the kernel would not
/// have had.
bool hasStackFor(const Facts &Kernel, const Facts &Twin, CUstream Stream);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPAIR_TWINNEEDS_H
