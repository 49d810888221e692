//===- Index.h - The launches and calls of a file -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_SOURCE_INDEX_H
#define LAUNCHCHECK_LIB_ANALYSIS_SOURCE_INDEX_H

#include "Source/GlobalWrites.h"
#include "Source/LaunchSite.h"
#include "Source/Libraries.h"
#include "Source/UserCode.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace launchcheck {

struct FunctionInfo {
  /// Direct calls to this function, each with the function that it is in.
  llvm::SmallVector<std::pair<const clang::Expr *, const clang::FunctionDecl *>,
                    2>
      Calls;
  /// The functions that take its address.
  llvm::SmallVector<const clang::FunctionDecl *, 0> Namers;
  /// The number of statements and expressions in its body.
  unsigned Size = 0;
  /// It is named other than in a direct call or launch, as in an attribute.
  bool AddressTaken = false;
  /// It is named outside any function.
  bool NamedByGlobal = false;
  /// It launches a kernel or passes one on.
  bool UsesKernel = false;
  /// It, or something that it calls, names or has as a lambda, does.
  bool Relevant = false;
};

/// One walk over the file. Functions are keyed by their first declaration.
struct Index {
  explicit Index(clang::ASTContext &Context, Frameworks Libraries = {});

  const FunctionInfo &info(const clang::FunctionDecl *F) const;

  /// Whether the file writes the global, an option's assignment aside.
  bool alwaysOverwrites(const clang::VarDecl *Global) const {
    return !Writes.lookup(Global->getCanonicalDecl()).AreOptional;
  }
  /// Whether the file holds every call that the function can get. The linker
  /// merges inline functions and templates, so those are not closed.
  bool isClosed(const clang::FunctionDecl *F) const;

  UserCode Users;
  llvm::MapVector<const clang::CallExpr *, LaunchSite> Sites;
  llvm::MapVector<const clang::FunctionDecl *, FunctionInfo> Functions;
  WritesByGlobal Writes;

  /// The definitions of variables that other files can name.
  std::vector<const clang::VarDecl *> Globals;
  /// An alias or assembly may call any function by its symbol.
  bool NamesSymbols = false;
  /// A call may set a kernel attribute that makes its launches need clusters.
  bool SetsClusters = false;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_SOURCE_INDEX_H
