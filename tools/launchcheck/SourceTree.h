//===- SourceTree.h - A project with no compile database ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_SOURCETREE_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_SOURCETREE_H

#include "launchcheck/Formats/File.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include <filesystem>
#include <set>

namespace launchcheck {

/// The files below \p Folder, but for hidden folders and Python environments.
[[nodiscard]] Failure listFiles(const std::filesystem::path &Folder,
                                std::vector<std::filesystem::path> &Out);

/// The nearest folder above \p File with a setup.py or a .git. Failing that,
/// the outermost CMake project around the file or folder that the user \p
/// Named.
std::filesystem::path projectRootOf(const std::filesystem::path &File,
                                    const std::filesystem::path &Named);

/// By its name in an #include.
bool isStandardHeader(llvm::StringRef Name);

/// Whether a library could get a file of \p Folder in place of a header of C's,
/// or of one in \p System.
bool mayHideSystemHeader(const std::filesystem::path &Folder,
                         llvm::ArrayRef<std::string> System);

class SourceTree {
public:
  explicit SourceTree(std::filesystem::path Root) : Root(std::move(Root)) {}

  const std::vector<std::filesystem::path> &files();

  struct Needs {
    /// The folders of the project that have to be searched.
    std::vector<std::string> Folders;
    bool Torch = false;
    /// It has a __has_include.
    bool AsksForFiles = false;
    /// The project's files that it reads.
    std::set<std::filesystem::path> Files;
  };
  /// Follows the #include lines of \p Source, under every condition. \p Given
  /// are the folders of its flags, and \p System those of CUDA, and last the
  /// machine's, which a quoted name does not prefer.
  Needs needsOf(const std::filesystem::path &Source,
                llvm::ArrayRef<std::string> Given,
                llvm::ArrayRef<std::string> System);

private:
  struct Include {
    /// Empty for a __has_include.
    std::string Name;
    bool IsQuoted;
  };
  const std::vector<Include> &includesOf(const std::filesystem::path &File);
  /// The folder nearest to \p Source in which \p Name is a file, or empty.
  std::filesystem::path folderWith(const std::filesystem::path &Name,
                                   const std::filesystem::path &Source);

  std::filesystem::path Root;
  std::optional<std::vector<std::filesystem::path>> Files;
  llvm::StringMap<std::vector<std::string>> ByName;
  llvm::StringMap<std::vector<Include>> Includes;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_SOURCETREE_H
