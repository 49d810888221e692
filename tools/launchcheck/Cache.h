//===- Cache.h - Keeps each job's result ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An entry is named after all that was asked, and lists all that the job then
// read. It serves while each of those reads has the same answer. No failure of
// the cache is an error: the job is done again.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_CACHE_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_CACHE_H

#include "Database.h"
#include "launchcheck/Analysis/Analysis.h"
#include "llvm/ADT/StringMap.h"

namespace launchcheck {

/// All of the options that bear on a result, but for the values of other files.
std::string describeForCache(const AnalysisOptions &Options);

class Cache {
public:
  /// With no \p Path, nothing is kept.
  explicit Cache(llvm::StringRef Path);
  Cache(const Cache &) = delete;
  /// Removes the entries that were used longest ago, if there are too many.
  ~Cache();

  /// The entry for a job with this \p Purpose. Empty if either is not kept.
  std::string entryFor(const Job &J, llvm::StringRef Purpose) const;

  std::optional<std::string> load(const std::string &Entry);
  /// For the process that has done the job.
  static void store(const std::string &Entry, std::string Result);

private:
  std::string Folder;
  /// What is the same for every job.
  std::string Program;
  /// Most files share most of their headers.
  llvm::StringMap<uint64_t> Answers;
  bool HasMissed = false;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_CACHE_H
