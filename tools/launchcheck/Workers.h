//===- Workers.h - Checking files in parallel -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_WORKERS_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_WORKERS_H

#include "Database.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace launchcheck {

/// Runs \p Check on each job in a process of its own, so that a crash loses
/// only that file. Shows progress if standard error is a terminal.
void runJobs(const std::vector<Job> &Jobs, unsigned Parallel,
             llvm::function_ref<Results(const Job &)> Check, Results &Out);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_WORKERS_H
