//===- Main.cpp - launchcheck-report --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The subcommands of launchcheck, for the Python package, which has no LLVM.
//
//===----------------------------------------------------------------------===//

#include "Output.h"
#include "Subcommands.h"
#include "launchcheck/Rules/Text.h"
#include <csignal>

using namespace launchcheck;

int main(int Argc, char **Argv) {
  // A closed pipe is a failed write.
  std::signal(SIGPIPE, SIG_IGN);
  if (std::optional<int> Status = runSubcommand(Argc, Argv))
    return *Status;
  require(printText(concat("To check source code, install the whole of "
                           "LaunchCheck. This part has:\n",
                           SubcommandHelp)));
  return Clean;
}
