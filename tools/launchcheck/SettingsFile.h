//===- SettingsFile.h - Finding and reading .launchcheck ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_SETTINGSFILE_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_SETTINGSFILE_H

#include "Database.h"
#include "Settings.h"

namespace launchcheck {

/// Each source file has the settings of the nearest .launchcheck in its folder
/// or above, with the command line on top.
class SettingsTree {
public:
  explicit SettingsTree(std::vector<Assignment> CommandLine)
      : CommandLine(std::move(CommandLine)) {}

  /// Those of the run as a whole: of the first of \p Places that has a file.
  /// Call it first. These two exit on a mistake in a file.
  const Settings &forRun(llvm::ArrayRef<std::string> Places);
  const Settings &forFile(const std::string &File);
  /// By its own settings or the run's, since a vendored project may have both.
  bool excludes(const std::string &File);
  /// Adds what the settings say of a parse.
  void complete(Job &J);

  /// Each names an option of the whole run, in a file that the run did not
  /// start from.
  std::vector<Problem> Ignored;

private:
  const Settings &load(const std::string &File);

  std::vector<Assignment> CommandLine;
  const Settings *OfRun = nullptr;
  /// By the settings file, which is empty for none.
  std::map<std::string, Settings> Known;
  std::map<std::string, const Settings *> OfFile;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_SETTINGSFILE_H
