//===- Vocabulary.h - The identifiers of a file ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_VOCABULARY_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_VOCABULARY_H

#include "Parse.h"
#include "llvm/ADT/StringSet.h"
#include <vector>

namespace launchcheck {

/// Tells which files are worth a parse. It keeps only hashes, since a project
/// has thousands of files, so it may hold a word that it was never given.
class Vocabulary {
public:
  /// It is empty if the file cannot be read.
  static Vocabulary ofText(const std::string &File);
  static Vocabulary ofIdentifiers(const Identifiers &Met);

  std::string pack() const;
  /// \p Bytes must come from pack.
  void addPacked(llvm::StringRef Bytes);

  std::vector<llvm::StringRef> among(const llvm::StringSet<> &Wanted) const;

private:
  void sortHashes();

  std::vector<uint32_t> Hashes;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_VOCABULARY_H
