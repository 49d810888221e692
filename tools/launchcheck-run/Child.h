//===- Child.h - Runs a program as if we were not there -------------------===//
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

  /// Runs a program and returns its wait status. The program gets our timers,
  /// and each signal once.
  int run(char **Arguments);

private:
  sigset_t All, Before;
};

/// Ends this process as the signal ended the child.
[[noreturn]] void dieOf(int Signal);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_RUN_CHILD_H
