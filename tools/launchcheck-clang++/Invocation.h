//===- Invocation.h - What a clang++ command does -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_CLANGXX_INVOCATION_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_CLANGXX_INVOCATION_H

#include <string>
#include <vector>

namespace launchcheck {

struct Invocation {
  /// The same command, in a form that options can follow.
  std::vector<std::string> Arguments;
  /// False if it is for one of Clang's inner tools, or lacks its last value.
  bool TakesMoreOptions = false;
  /// It links a program or shared library for this machine.
  bool Links = false;
  bool AsksForHelp = false;
  /// ptxas is told to warn of spills, which such a build may make an error.
  bool WarnsOfSpills = false;
  std::string CudaPath;
};

/// Asks Clang's driver library, and leaves every error to Clang itself.
Invocation readInvocation(const std::vector<std::string> &Arguments);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_CLANGXX_INVOCATION_H
