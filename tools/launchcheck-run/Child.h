//===- Child.h - Running a program transparently --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_RUN_CHILD_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_RUN_CHILD_H

namespace launchcheck {

/// Runs a program to its end, and passes on the signals that we are sent.
/// Returns its wait status.
int runChild(char **Arguments);

/// Ends this process as the signal ended the child.
[[noreturn]] void dieOf(int Signal);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_RUN_CHILD_H
