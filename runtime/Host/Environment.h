//===- Environment.h - What a process and its parents tell each other -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_HOST_ENVIRONMENT_H
#define LAUNCHCHECK_RUNTIME_HOST_ENVIRONMENT_H

#include <string>

namespace launchcheck {
namespace environment {
inline constexpr const char *Options = "LAUNCHCHECK_OPTIONS";
/// Set by launchcheck-run: the runtime's shared library.
inline constexpr const char *Injected = "LAUNCHCHECK_INJECTED";
/// Set by launchcheck-run or enable(): a file for every process's outcome.
inline constexpr const char *Status = "LAUNCHCHECK_STATUS";
/// Set by launchcheck-run: a folder for each process's Journal.
inline constexpr const char *Journals = "LAUNCHCHECK_JOURNALS";
/// Set by the pytest plugin: a file in which child processes leave findings.
inline constexpr const char *Judge = "LAUNCHCHECK_JUDGE";
/// Set by launchcheck-run while it has added to LD_PRELOAD: the value before.
inline constexpr const char *Preload = "LAUNCHCHECK_PRELOAD";

/// Empty if it is not set. What launchcheck-run set outlasts a clearenv.
std::string get(const char *Name);
} // namespace environment

inline bool isUnderRunner() {
  return !environment::get(environment::Injected).empty();
}

/// The lines of the status file.
namespace status {
inline constexpr const char *Failed = "failed";
inline constexpr const char *Unchecked = "unchecked";
inline constexpr const char *HasDriver = "has a driver";
} // namespace status

/// Adds a line to the status file, if there is one. That reaches the top of the
/// run even if this process's own status is ignored.
void tellRunner(const char *Status);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_HOST_ENVIRONMENT_H
