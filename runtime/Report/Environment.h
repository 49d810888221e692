//===- Environment.h - How launchcheck-run reaches a process --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_ENVIRONMENT_H
#define LAUNCHCHECK_RUNTIME_REPORT_ENVIRONMENT_H

namespace launchcheck {

namespace environment {
inline constexpr const char *Options = "LAUNCHCHECK_OPTIONS";
/// Set by launchcheck-run: the runtime's shared library.
inline constexpr const char *Injected = "LAUNCHCHECK_INJECTED";
/// Set by launchcheck-run: a file in which every process notes its outcome.
/// Each Journal is beside it.
inline constexpr const char *Status = "LAUNCHCHECK_STATUS";
} // namespace environment

/// The lines of the status file.
namespace status {
inline constexpr const char *Failed = "failed";
inline constexpr const char *Unchecked = "unchecked";
inline constexpr const char *HasDriver = "has a driver";
} // namespace status

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_ENVIRONMENT_H
