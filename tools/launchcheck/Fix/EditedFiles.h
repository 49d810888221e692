//===- EditedFiles.h - Files with fixes not yet written -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_FIX_EDITEDFILES_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_FIX_EDITEDFILES_H

#include "../Reads.h"
#include "launchcheck/Formats/Results.h"
#include "clang/Tooling/Core/Replacement.h"

namespace launchcheck {

/// By the name that EditedFiles has for each file.
using FileEdits = std::map<std::string, clang::tooling::Replacements>;

/// Adds all of \p More, or nothing if it overlaps \p To. An edit that both have
/// is made once.
bool addEdits(FileEdits &To, const FileEdits &More);

class EditedFiles {
public:
  /// One name for all the links to a file. It reads the file at the first call.
  const std::string &nameOf(const std::string &Path);
  /// With the edits that were made, for any file that can be read.
  llvm::StringRef textOf(const std::string &Path);

  /// Lays out the lines that \p Edits touch as the project's .clang-format
  /// says.
  FileEdits format(llvm::ArrayRef<Edit> Edits, std::vector<Problem> &Notices);

  /// The texts that there would be after \p More.
  Drafts draftsWith(const FileEdits &More) const;
  void apply(const FileEdits &More);
  void undo(const std::string &Name);

  /// Why the file cannot be replaced now.
  Failure findObstacle(const std::string &Name) const;
  /// Writes all the files, or leaves all as they were.
  [[nodiscard]] Failure write() const;
  std::string patch() const;

private:
  struct File {
    llvm::sys::fs::UniqueID Id;
    std::string Original, Text;
    clang::tooling::Replacements Made;
  };
  std::map<std::string, File> Files;
  std::map<std::string, std::string> Names;
  std::map<llvm::sys::fs::UniqueID, std::string> FirstNames;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_FIX_EDITEDFILES_H
