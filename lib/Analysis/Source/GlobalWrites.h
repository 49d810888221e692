//===- GlobalWrites.h - What a file stores in its globals -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_SOURCE_GLOBALWRITES_H
#define LAUNCHCHECK_LIB_ANALYSIS_SOURCE_GLOBALWRITES_H

#include "clang/AST/Expr.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace launchcheck {

/// How the file changes a variable of static storage.
struct GlobalWrites {
  /// The integers that it assigns to the whole variable, each once. A DenseSet
  /// cannot hold -1.
  llvm::SmallVector<uint64_t, 2> Constants;
  /// It stores a parameter or a result from another file, or lets that file
  /// write.
  bool FromOutside = false;
  /// It lets a query of the device write.
  bool FromDevice = false;
  /// It stores something else, or may.
  bool Computed = false;
  /// Only main assigns it, and only if the command line says so. A run with no
  /// such option keeps the initial value.
  bool AreOptional = true;
};

/// By first declaration. A variable that is only read has no entry.
using WritesByGlobal = llvm::DenseMap<const clang::VarDecl *, GlobalWrites>;

class WriteFinder {
public:
  explicit WriteFinder(WritesByGlobal &Out) : Out(Out) {}

  /// Takes each statement before its children. \p Within may be null.
  void visit(const clang::Stmt *S, const clang::FunctionDecl *Within);

private:
  void visitCall(const clang::CallExpr *Call);
  void findOption(const clang::IfStmt *If);
  void addWrite(const clang::Expr *Target, const clang::Expr *Value);
  void addUnknownWrite(const clang::VarDecl *Global, clang::QualType Type);

  WritesByGlobal &Out;
  /// The name within the last read or write, which is visited next.
  const clang::Expr *ExplainedName = nullptr;
  /// The left sides of the assignments that an option makes.
  llvm::SmallPtrSet<const clang::Expr *, 8> SetByOption;
  /// An earlier test of their count may have ended each run with too few.
  bool MayRequireArguments = false;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_SOURCE_GLOBALWRITES_H
