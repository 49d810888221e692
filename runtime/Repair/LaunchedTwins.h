//===- LaunchedTwins.h - The twins that have been launched ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPAIR_LAUNCHEDTWINS_H
#define LAUNCHCHECK_RUNTIME_REPAIR_LAUNCHEDTWINS_H

#include "Driver/Facts.h"
#include "launchcheck/Rules/Rule.h"
#include <atomic>

namespace launchcheck {

/// The number of the twin's parameters, or 0 if the driver does not say.
size_t countParameters(const Facts &Twin);

/// \p Cause is the rule that it corrects.
void noteTwinLaunch(const Facts &Twin, Rule Cause, size_t Parameters);

inline std::atomic<bool> HasLaunchedTwin;

/// The rule that a graph node's launch broke, if the node runs a twin.
std::optional<Rule> correctedNodeRule(CUgraphNode Node);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPAIR_LAUNCHEDTWINS_H
