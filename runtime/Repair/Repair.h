//===- Repair.h - Carrying out a correction -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPAIR_REPAIR_H
#define LAUNCHCHECK_RUNTIME_REPAIR_REPAIR_H

#include "Repair/Plan.h"

namespace launchcheck {

/// Returns what it has done. A launch with no \p Faults goes through a twin of
/// the \p Forced shape.
Correction correct(const Request &R, const Facts &F,
                   const std::vector<Fault> &Faults,
                   ForcedTwin Forced = ForcedTwin::None);

inline std::atomic<bool> HasLaunchedTwin;

/// The rule that a graph node's launch broke, if the node runs a twin.
std::optional<Rule> correctedNodeRule(CUgraphNode Node);

/// A twin is other machine code than its kernel, and may need more registers
/// and more stack. TwinNeeds.cpp tells whether the program could notice.
/// \{

/// Asks the driver for what keepsResidency needs. The twin has its opt-ins.
bool hasResidencyFor(const Request &R, const Facts &Kernel, const Facts &Twin);

/// Null if the twin gets its stack without a wait that the kernel would not
/// have had.
const char *whyNoStack(const Facts &Kernel, const Facts &Twin);

/// Loading a module can wait for every running kernel. This tells whether none
/// is waiting for a launch on \p Stream, and may itself wait to find out.
bool mayLoadModule(CUstream Stream);
/// \}

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPAIR_REPAIR_H
