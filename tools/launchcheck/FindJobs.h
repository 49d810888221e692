//===- FindJobs.h - From the command line to jobs -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_FINDJOBS_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_FINDJOBS_H

#include "CommandLine.h"
#include "SettingsFile.h"
#include "Workers.h"

namespace launchcheck {

/// Gives a job for each file that is to be checked, and the database's other
/// commands. What cannot be checked goes to \p Out. It prints a note on all
/// that it had to assume.
[[nodiscard]] Failure findJobs(const CommandLine &Line, const Settings &Run,
                               SettingsTree &Tree, Workers &Pool,
                               std::vector<Job> &Jobs,
                               std::vector<OtherCommand> &Others, Results &Out);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_FINDJOBS_H
