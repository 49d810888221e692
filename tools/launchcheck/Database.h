//===- Database.h - What a compile database asks for ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_DATABASE_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_DATABASE_H

#include "launchcheck/Formats/Results.h"
#include "launchcheck/Nvcc/Command.h"

namespace launchcheck {

/// Where an installation has the headers that make Clang more like nvcc.
inline constexpr const char *CompatFolder = "share/launchcheck/compat";

/// One parse of one file.
struct Job {
  std::string Directory;
  std::string File;
  Command Translated;
  /// Commands that differ only in their targets share a job.
  std::vector<std::vector<std::string>> OwnCommands;
  /// What they write, from the job's folder.
  std::vector<ObjectFile> Objects;

  /// A whole command for Clang.
  std::vector<std::string> clangCommand(llvm::ArrayRef<Device> Targets) const;
};

/// A command that is not checked, and whose file may give values to others.
struct OtherCommand {
  std::string Directory;
  std::string File;
  /// As the command names it.
  std::string Input;
  std::vector<std::string> Arguments;

  [[nodiscard]] Failure makeJob(Job &New) const;
};

struct Selection {
  /// Files or folders. With none, every file that may launch a kernel.
  std::vector<std::string> Paths;
  /// If it is not empty, only the commands of this CMake target.
  std::string Target;
  std::function<bool(const std::string &File)> IsExcluded;
};

/// \p Path is a database or its folder. A file that cannot be checked becomes
/// one of the \p Problems.
[[nodiscard]] Failure loadJobs(std::string Path, const Selection &Wanted,
                               std::vector<Job> &Jobs,
                               std::vector<OtherCommand> &Others,
                               std::vector<Problem> &Problems);

/// Makes jobs with no database, for files and for the .cu files in folders.
/// \p Flags are nvcc's or Clang's, and may start with the compiler. \p Targets
/// apply if they name none.
[[nodiscard]] Failure makeJobs(const Selection &Wanted,
                               llvm::ArrayRef<std::string> Flags,
                               llvm::ArrayRef<Device> Targets,
                               std::vector<Job> &Jobs,
                               std::vector<Problem> &Problems);

[[nodiscard]] Failure writeDatabase(const std::string &Folder,
                                    const std::vector<Job> &Jobs);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_DATABASE_H
