//===- Journal.h - The launches that are not in the profile yet -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pool's workers are killed or leave by _exit, and never write their profile.
// Under launchcheck-run a process counts its launches in a mapped file, and
// launchcheck-run adds what is left of those files to the profile.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_JOURNAL_H
#define LAUNCHCHECK_RUNTIME_REPORT_JOURNAL_H

#include "launchcheck/Formats/Profile.h"

namespace launchcheck::journal {

/// Counts one more of the launches that were added under \p Key, if there are
/// any. This alone needs no slow path.
bool countAgain(uint64_t Key);

/// Counts a launch for the profile at \p ProfilePath.
[[nodiscard]] Failure add(const std::string &ProfilePath, uint64_t Key,
                          const KernelProfile &K, const Launch &L, bool Refused,
                          const Place &Where);

/// Moves the counts to the profile at \p ProfilePath.
[[nodiscard]] Failure flush(const std::string &ProfilePath);

bool isUsed();
/// Whether launchcheck-run would find the counts if this process died.
bool outlivesProcess();
/// For the end of the process, once the counts are flushed.
void removeFile();
/// For a forked child, which must leave its parent's counts alone.
void startAnew();

/// Adds what another process has left at \p Path to its profile.
[[nodiscard]] Failure recover(const std::string &Path);

} // namespace launchcheck::journal

#endif // LAUNCHCHECK_RUNTIME_REPORT_JOURNAL_H
