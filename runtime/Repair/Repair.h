//===- Repair.h - Carrying out a correction -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPAIR_REPAIR_H
#define LAUNCHCHECK_RUNTIME_REPAIR_REPAIR_H

#include "Repair/Plan.h"

namespace launchcheck {

/// These return what they have done.
/// \{
Correction correct(const Request &R, const Facts &F,
                   const std::vector<Fault> &Faults);
Correction forceTwin(const Request &R, const Facts &F, ForcedTwin Shape);
/// \}

/// What was done, or why nothing was. It may have to ask the device.
std::string describeCorrection(const Correction &C, const Request &R,
                               const Facts &F);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPAIR_REPAIR_H
