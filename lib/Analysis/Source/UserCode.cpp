//===- UserCode.cpp - Where a finding may go ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/UserCode.h"
#include "Source/Libraries.h"

using namespace clang;
using namespace launchcheck;

bool UserCode::holds(SourceLocation Loc) const {
  if (Loc.isInvalid() || isInLibrary(Loc, SM))
    return false;
  FileID Id = SM.getFileID(SM.getExpansionLoc(Loc));
  auto [It, IsNew] = Known.try_emplace(Id, true);
  if (OptionalFileEntryRef File = SM.getFileEntryRefForID(Id);
      IsNew && File && Id != SM.getMainFileID())
    It->second = !Others.hold(SM.getFileManager().getCanonicalName(*File));
  return It->second;
}
