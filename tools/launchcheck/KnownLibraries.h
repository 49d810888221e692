//===- KnownLibraries.h - Headers that may be parsed out of order ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_KNOWNLIBRARIES_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_KNOWNLIBRARIES_H

#include "clang/Basic/SourceManager.h"

namespace launchcheck {

/// The headers of C, C++, Clang, CUDA and the known frameworks, and the system
/// headers that those include. They are made to be included in any order, so
/// none depends on what another declares later. All else counts as the user's.
class KnownLibraries {
public:
  KnownLibraries(const clang::SourceManager &SM, const std::string &CudaRoot);

  /// Has a text of ours count as the user's, for the headers that it includes.
  void exclude(clang::FileID Text) { Known[Text] = false; }

  bool hold(clang::FileID File) const;
  bool hold(clang::SourceLocation Loc) const {
    return hold(SM.getFileID(SM.getExpansionLoc(Loc)));
  }

private:
  bool classify(clang::FileID Id) const;

  const clang::SourceManager &SM;
  std::vector<std::string> Folders;
  mutable llvm::DenseMap<clang::FileID, bool> Known;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_KNOWNLIBRARIES_H
