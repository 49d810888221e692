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

#include "Repair/TwinSource.h"

namespace launchcheck {

/// Asks the driver for what keepsResidency needs. The twin has its opt-ins.
bool hasResidencyFor(const Request &R, const Facts &Kernel, const Facts &Twin);

/// Null if the twin gets its stack without a wait that the kernel would not
/// have had.
const char *whyNoStack(const Facts &Kernel, const Facts &Twin);

/// Loading a module can wait for every running kernel. This tells whether none
/// is waiting for a launch on \p Stream, and may itself wait to find out.
bool mayLoadModule(CUstream Stream);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPAIR_TWINNEEDS_H
