//===- Environment.h - How launchcheck-run reaches a process --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_ENVIRONMENT_H
#define LAUNCHCHECK_RUNTIME_REPORT_ENVIRONMENT_H

#include <atomic>
#include <cstdlib>

namespace launchcheck {

namespace environment {
inline constexpr const char *Options = "LAUNCHCHECK_OPTIONS";
/// Set by launchcheck-run: the runtime's shared library.
inline constexpr const char *Injected = "LAUNCHCHECK_INJECTED";
/// Set by launchcheck-run: a file in which every process notes its outcome.
/// Each Journal is beside it.
inline constexpr const char *Status = "LAUNCHCHECK_STATUS";
/// Set by the pytest plugin: a log in which child processes leave findings.
inline constexpr const char *Judge = "LAUNCHCHECK_JUDGE";

/// Gives one of these as it was when the process started, or null.
using Reader = const char *(const char *Name);
/// Set under launchcheck-run, since a program may clear its environment.
inline std::atomic<Reader *> AtStart;

inline const char *get(const char *Name) {
  const char *Value = std::getenv(Name);
  return Value || !AtStart ? Value : AtStart.load()(Name);
}
} // namespace environment

/// The lines of the status file.
namespace status {
inline constexpr const char *Failed = "failed";
inline constexpr const char *Unchecked = "unchecked";
inline constexpr const char *HasDriver = "has a driver";
} // namespace status

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_ENVIRONMENT_H
