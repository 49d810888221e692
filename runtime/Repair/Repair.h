//===- Repair.h - Corrected launches --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPAIR_REPAIR_H
#define LAUNCHCHECK_RUNTIME_REPAIR_REPAIR_H

#include "Driver/Facts.h"
#include "Report/Options.h"
#include "launchcheck/Rules/Check.h"
#include <functional>

namespace launchcheck {

struct Correction {
  enum {
    None,
    /// The kernel's allowance was raised, so the launch can go ahead as asked.
    Allowed,
    /// A twin was launched, or there was nothing to launch.
    Done
  } Result = None;
  /// What was done, or why nothing was. It may have to ask the device.
  std::function<std::string()> Explain;
};

/// Corrects a launch with these faults, if that keeps its exact meaning.
Correction correct(const Request &R, const Facts &F,
                   const std::vector<Fault> &Faults);

/// Sends a valid launch through a twin, to test that twins are equivalent.
Correction forceTwin(const Request &R, const Facts &F, ForcedTwin Shape);

/// The rule that a graph node's launch broke, if the node runs a twin.
std::optional<Rule> correctedNodeRule(CUgraphNode Node);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPAIR_REPAIR_H
