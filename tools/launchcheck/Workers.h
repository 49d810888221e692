//===- Workers.h - Checking files in parallel -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_WORKERS_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_WORKERS_H

#include "CheckFile.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace launchcheck {

/// Runs \p Check on each job in a process of its own, so that a crash loses
/// only that file. Shows progress if standard error is a terminal.
std::vector<Outcome> runJobs(llvm::ArrayRef<Job> Jobs, unsigned Parallel,
                             llvm::function_ref<Outcome(const Job &)> Check);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_WORKERS_H
