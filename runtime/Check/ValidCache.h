//===- ValidCache.h - Launches known to be valid, without a lock ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The cache can only say "valid". A launch that it does not vouch for, or that
// the driver then refuses, is judged on fresh facts, so no finding is stale.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_CHECK_VALIDCACHE_H
#define LAUNCHCHECK_RUNTIME_CHECK_VALIDCACHE_H

#include "Driver/Facts.h"

namespace launchcheck {

/// Whether the launch is within the limits that this thread last saw for its
/// kernel.
bool isKnownValid(const Request &R);

/// With \p LiveAllowance, each launch asks for the shared-memory allowance,
/// which the program can lower at any time. A launch that is only reported
/// needs no such care, since the report follows the driver's refusal.
void rememberLimits(const Request &R, const Facts &F, bool LiveAllowance);

/// For when the driver has refused a launch.
void forgetLimits(const Request &R);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_CHECK_VALIDCACHE_H
