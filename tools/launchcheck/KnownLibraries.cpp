//===- KnownLibraries.cpp - Headers that may be parsed out of order -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KnownLibraries.h"
#include "Database.h"
#include "SourceTree.h"
#include "launchcheck/Rules/Frameworks.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace launchcheck;

KnownLibraries::KnownLibraries(const SourceManager &SM,
                               const std::string &CudaRoot)
    : SM(SM), Folders{resolvePath(resourceFolder()) + '/'} {
  // Debian's toolkit shares its folder with every other library.
  if (!CudaRoot.empty() && CudaRoot != "/usr")
    Folders.push_back(resolvePath(CudaRoot + "/include") + '/');
}

bool KnownLibraries::hold(FileID File) const {
  if (auto It = Known.find(File); It != Known.end())
    return It->second;
  bool Holds = classify(File);
  return Known[File] = Holds;
}

bool KnownLibraries::classify(FileID Id) const {
  OptionalFileEntryRef File =
      Id.isValid() ? SM.getFileEntryRefForID(Id) : std::nullopt;
  if (!File || Id == SM.getMainFileID())
    return Id != SM.getMainFileID();
  bool IsSystem = SM.isInSystemHeader(SM.getLocForStartOfFile(Id));
  if (IsSystem && hold(SM.getIncludeLoc(Id)))
    return true;
  StringRef Path = SM.getFileManager().getCanonicalName(*File);
  StringRef Name = llvm::sys::path::filename(Path);
  return Frameworks::isKnown(Path) ||
         (IsSystem && (Path.contains("/c++/") ||
                       (Name.contains('.') && isStandardHeader(Name)) ||
                       llvm::any_of(Folders, [&](const std::string &Folder) {
                         return Path.starts_with(Folder);
                       })));
}
