//===- Reads.h - What a job learns from the file system -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_READS_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_READS_H

#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace launchcheck {

struct Read {
  enum Kinds : uint8_t {
    /// Whether the path is missing, a file or a folder.
    Type,
    Content,
    /// The names in a folder.
    Listing,
    /// Where the path leads, and whether that is in a framework.
    Place,
    /// The path is two, with a null between them: whether the first file was
    /// written no earlier than the second.
    IsUpToDate
  } Kind;
  std::string Path;
  /// The answer, or its hash.
  uint64_t Answer;

  auto fields() { return std::tie(Kind, Path, Answer); }
};

/// Today's answer. \p Path is absolute.
uint64_t answerNow(Read::Kinds Kind, const std::string &Path);

/// A process works on one job, so these are about all of its reads.
/// \{
uint64_t noteRead(Read::Kinds Kind, const llvm::Twine &Path);
bool isUpToDate(llvm::StringRef Object, llvm::StringRef Source);
std::vector<Read> readsSoFar();
/// The hash of a file's text as this process has read it, or 0.
uint64_t digestAsRead(const std::string &Path);
uint64_t digestOf(llvm::StringRef Text);

/// From now on, this process and its children read these in place of the files.
using Drafts = std::map<llvm::sys::fs::UniqueID, std::string>;
void setDrafts(Drafts Texts);

/// Gives a file's text with some bytes changed, or nothing to leave it as it
/// is.
using TextFilter = std::string (*)(llvm::StringRef Path, llvm::StringRef Text);

/// The real files. Each use of them is noted. \p Filter may be null.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
notedFileSystem(TextFilter Filter);
/// \}

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_READS_H
