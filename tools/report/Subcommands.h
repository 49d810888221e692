//===- Subcommands.h - The commands that need no compiler -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_REPORT_SUBCOMMANDS_H
#define LAUNCHCHECK_TOOLS_REPORT_SUBCOMMANDS_H

#include <optional>

namespace launchcheck {

inline constexpr const char *SubcommandHelp = R"(
launchcheck report [options] FILE...  Merge run-time logs and profiles
  --format=text|json|sarif|markdown   The form of the results
  --headroom=N                        Show N rows of headroom, and no kernels
  -o FILE                             Write the results here
launchcheck explain [RULE]            Describe a rule, or list them all
launchcheck limits ARCH...            Show the limits of architectures
)";

/// Returns the exit status, or nothing if the first argument is no subcommand.
std::optional<int> runSubcommand(int Argc, char **Argv);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_REPORT_SUBCOMMANDS_H
