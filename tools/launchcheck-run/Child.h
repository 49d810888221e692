//===- Child.h - Running a program transparently --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_RUN_CHILD_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_RUN_CHILD_H

#include <csignal>

namespace launchcheck {

/// Holds signals back from its construction on, so that its owner can clean up.
class ChildRunner {
public:
  ChildRunner();

  /// Runs a program, passes signals on to it, and returns its wait status.
  int run(char **Arguments);

private:
  sigset_t Watched, Before;
};

/// Ends this process as the signal ended the child.
[[noreturn]] void dieOf(int Signal);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_RUN_CHILD_H
