//===- Database.h - What a compile database asks for ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_DATABASE_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_DATABASE_H

#include "MissingKeywords.h"
#include "launchcheck/Formats/Results.h"
#include "launchcheck/Nvcc/Command.h"

namespace launchcheck {

/// Where an installation has the headers that make Clang more like nvcc.
inline constexpr const char *CompatFolder = "share/launchcheck/compat";

/// Clang takes folders from these.
inline constexpr const char *IncludeVariables[] = {
    "CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"};

struct ParseOptions {
  /// It has no effect on the commands of other compilers.
  bool DefinesNvcc = true;
  /// Leaves out the bodies of functions that only the device runs.
  bool SkipsDeviceCode = false;
  /// Also the bodies in libraries that the file does not use. A parse sets it
  /// if leaving them out was no use.
  bool ParsesAll = false;
  /// Parses the device side, as it is compiled for the job's first target.
  bool IsForDevice = false;
  /// A parse of nvcc's language adds those that it needed.
  MissingKeywords Keywords;

  auto fields() {
    return std::tie(DefinesNvcc, SkipsDeviceCode, ParsesAll, IsForDevice,
                    Keywords);
  }
};

/// One parse of one file.
struct Job {
  std::string Directory;
  std::string File;
  Command Translated;
  /// Commands that differ only in their targets share a job.
  std::vector<std::vector<std::string>> OwnCommands;
  /// What they write, from the job's folder.
  std::vector<ObjectFile> Objects;

  /// Those of its flags that nobody gave.
  std::vector<std::string> Guessed;
  /// For the first try.
  ParseOptions How;
  bool ListsErrors = false;
  /// It reads a file with fixes that are not written yet, so its result must
  /// not push that for the real file out of the cache.
  bool ReadsDraft = false;

  /// A whole command for Clang.
  std::vector<std::string> clangCommand(llvm::ArrayRef<Device> Targets) const;
};

/// A command as it was given or guessed. If it is not checked, its file may
/// still give values to others.
struct OtherCommand {
  std::string Directory;
  std::string File;
  /// As the command names it.
  std::string Input;
  std::vector<std::string> Arguments;
  /// If not, no object that it names is its own.
  bool IsFromBuild = true;
  std::vector<std::string> Guessed;

  [[nodiscard]] Failure makeJob(Job &New) const;
};

struct Selection {
  /// Files or folders, resolved. With none, every file that may launch a
  /// kernel.
  std::vector<std::string> Paths;
  /// If it is not empty, only the commands of this CMake target.
  std::string Target;
  std::function<bool(const std::string &File)> IsExcluded;
  /// What the commands are from.
  std::string Database;
};

/// The absolute path, with no links.
std::string resolvePath(const std::string &Path);
bool isHeader(const std::string &Path);
/// Whether the file's own text names a function that launches.
bool mentionsLaunch(const std::string &File);
/// The folder of Clang's own headers is below it.
std::string resourceFolder();

/// \p Path is a compile database or a build.ninja, or a folder with one. It
/// becomes that file.
[[nodiscard]] Failure readDatabase(std::string &Path,
                                   std::vector<OtherCommand> &Out);

/// A file that cannot be checked becomes one of the \p Problems.
[[nodiscard]] Failure selectJobs(std::vector<OtherCommand> Commands,
                                 const Selection &Wanted,
                                 std::vector<Job> &Jobs,
                                 std::vector<OtherCommand> &Others,
                                 std::vector<Problem> &Problems);

[[nodiscard]] Failure writeDatabase(const std::string &Folder,
                                    const std::vector<Job> &Jobs);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_DATABASE_H
