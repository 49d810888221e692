//===- CommandLine.h - The arguments of launchcheck -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_COMMANDLINE_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_COMMANDLINE_H

#include "Settings.h"

namespace launchcheck {

struct CommandLine {
  std::vector<Assignment> Given;
  /// Files or folders.
  std::vector<std::string> Paths;
  /// What follows "--".
  std::optional<std::vector<std::string>> CompilerFlags;

  /// Returns false after it has printed an error. For --help it exits.
  bool parse(llvm::ArrayRef<const char *> Arguments);

  /// The last value of that option, if it has one.
  std::optional<std::string> valueOf(llvm::StringRef Name) const;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_COMMANDLINE_H
