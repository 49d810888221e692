//===- Reports.h - What is said of each kind of finding -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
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

/// For what is no refused launch. A note has the kernel's name between
/// \p Before and \p After.
void reportFault(const Request &R, const Facts &F, const Fault &Broken,
                 const std::string &Before, const std::string &After);

/// The kernel has no code for the device, which may be null.
void reportMissingImage(const abi::Site *Site, const std::string &Symbol,
                        const Device *Target);

/// A launch that breaks no rule was refused with \p Error.
void reportUnexplained(const Request &R, const Facts &F,
                       const std::string &Error, const std::string &DriverSays);

/// The program wants a graph node that holds a correction of \p Cause.
void reportNodeAccess(const abi::Site *Site, Rule Cause);

/// What was done, or why nothing was. It may have to ask the device.
std::string describeCorrection(const Correction &C, const Request &R,
                               const Facts &F);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_CHECK_REPORTS_H
