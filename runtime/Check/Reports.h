//===- Reports.h - What the runtime says of each kind of finding ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With mode=abort, a report that is not suppressed ends the program.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_CHECK_REPORTS_H
#define LAUNCHCHECK_RUNTIME_CHECK_REPORTS_H

#include "Repair/Plan.h"

namespace launchcheck {

/// \p Outcome is unset if no correction was asked for.
void reportFaults(const Request &R, const Facts &F,
                  const std::vector<Fault> &Faults,
                  const std::optional<Correction> &Outcome);

/// The launch runs here, and would fail on the target of \p There.
void reportElsewhere(const Request &R, const Facts &There, const Fault &Broken);

void reportRefusedOptIn(const Request &R, const Facts &F, const Fault &Broken);

/// The kernel has no code for the device, which may be null.
void reportMissingImage(const abi::Site *Site, const std::string &Symbol,
                        const Device *Target);

/// \p Refuser refused a launch that breaks no rule, with the error \p Result.
void reportUnexplained(const Request &R, const char *Symbol,
                       const char *Refuser, const std::string &Result,
                       const std::string &DriverSays);

/// The program wants a graph node that holds a correction of \p Cause. This one
/// never ends the program.
void reportNodeAccess(const abi::Site *Site, Rule Cause);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_CHECK_REPORTS_H
