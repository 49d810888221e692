//===- Interception.h - Puts our driver in the way ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_RUN_INTERCEPTION_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_RUN_INTERCEPTION_H

#include "launchcheck/Formats/File.h"
#include <vector>

namespace launchcheck {

/// A temporary folder with the libraries that the run's processes load, and the
/// files in which they leave their outcomes.
class Interception {
public:
  /// Makes the folder, and sets the environment for \p Program.
  [[nodiscard]] Failure arrange(const std::string &Program);

  /// Adds the launches of processes that were killed to their profiles. Returns
  /// a message for each failure.
  std::vector<std::string> addJournals() const;

  /// Gives the lines of the status file, and removes the folder. Fails if the
  /// run cannot have been checked. From now on, tellRunner reaches the run that
  /// this one is in.
  [[nodiscard]] Failure finish(std::string &Outcomes) const;

private:
  [[nodiscard]] Failure makeFolder();
  [[nodiscard]] Failure linkLibraries(std::string &Runtime) const;

  std::string Folder, StatusPath, OuterStatus;
  /// Why the program is checked only if it tells us that it has a driver.
  Failure Obstacle;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_RUN_INTERCEPTION_H
