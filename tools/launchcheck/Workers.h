//===- Workers.h - Checking files in parallel -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_WORKERS_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_WORKERS_H

#include "Cache.h"
#include "CheckFile.h"
#include "Processes.h"

namespace launchcheck {

/// Runs each job in a process of its own, unless the cache has its outcome.
/// Shows progress if standard error is a terminal.
class Workers {
public:
  /// With a \p Parallel of 0, there is one for each core.
  Workers(unsigned Parallel, llvm::StringRef CacheFolder)
      : Pool(Parallel), Kept(CacheFolder) {}

  /// Gives all that an outcome depends on beside the job and its files, or
  /// nothing if it is not to be kept.
  using Purpose = llvm::function_ref<std::string(const Job &)>;
  using Task = llvm::function_ref<Outcome(const Job &, HeadStart)>;

  std::vector<Outcome> parse(llvm::ArrayRef<Job> Jobs, Purpose Why, Task Do) {
    return run(Jobs, Why, Do, /*Parses=*/true);
  }
  std::vector<Outcome> preprocess(llvm::ArrayRef<Job> Jobs, const char *Why,
                                  Outcome (*Do)(const Job &)) {
    return run(
        Jobs, [&](const Job &) { return Why; },
        [&](const Job &J, HeadStart) { return Do(J); }, /*Parses=*/false);
  }

private:
  std::vector<Outcome> run(llvm::ArrayRef<Job> Jobs, Purpose Why, Task Do,
                           bool Parses);

  Processes Pool;
  Cache Kept;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_WORKERS_H
