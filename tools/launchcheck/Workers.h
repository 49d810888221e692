//===- Workers.h - Checking files in parallel -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_WORKERS_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_WORKERS_H

#include "Cache.h"
#include "CheckFile.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace launchcheck {

class Workers {
public:
  /// With a \p Parallel of 0, there is one for each core.
  Workers(unsigned Parallel, std::string CacheFolder);

  /// Runs \p Check on each job in a process of its own, so that a crash loses
  /// only that file. Shows progress if standard error is a terminal. \p Purpose
  /// gives all that the outcome depends on beside the job and its files, or
  /// nothing if it is not to be kept.
  std::vector<Outcome> run(llvm::ArrayRef<Job> Jobs,
                           llvm::function_ref<std::string(const Job &)> Purpose,
                           llvm::function_ref<Outcome(const Job &)> Check);

private:
  unsigned Parallel;
  Cache Kept;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_WORKERS_H
