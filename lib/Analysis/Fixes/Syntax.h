//===- Syntax.h - Statements, and the variables in them -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_FIXES_SYNTAX_H
#define LAUNCHCHECK_LIB_ANALYSIS_FIXES_SYNTAX_H

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

namespace launchcheck {

/// Calls \p Visit with \p S and all that is written in it.
void forEachPart(const clang::Stmt *S,
                 llvm::function_ref<void(const clang::Stmt *)> Visit);

/// Whether \p Holds for any of those.
bool hasPart(const clang::Stmt *S,
             llvm::function_ref<bool(const clang::Stmt *)> Holds);

/// Without parentheses, casts and temporaries.
const clang::Expr *stripped(const clang::Expr *E);

/// The variable or parameter of a function that \p E is, or null.
const clang::VarDecl *asLocal(const clang::Expr *E);

/// The value of an integer constant.
std::optional<int64_t> constantOf(const clang::Expr *E,
                                  const clang::ASTContext &AST);

/// How one axis of a size comes to the launch.
struct Derivation {
  /// As it is computed, or a whole dim3 if no more is known.
  const clang::Expr *Value;
  /// The variables that hand it on unchanged, and the uses of those that do.
  llvm::SmallVector<const clang::VarDecl *, 2> Holders;
  llvm::SmallVector<const clang::Expr *, 2> Links;
};

/// Knows the functions that were added to it.
class Syntax {
public:
  /// Also the function that \p F is a lambda in.
  void add(const clang::FunctionDecl *F);

  const clang::Stmt *parent(const clang::Stmt *S) const {
    return Parents.lookup(S);
  }
  bool isWithin(const clang::Stmt *S, const clang::Stmt *Outer) const;
  const clang::DeclStmt *declarationOf(const clang::VarDecl *V) const {
    return Declarations.lookup(V);
  }
  llvm::ArrayRef<const clang::DeclRefExpr *>
  usesOf(const clang::VarDecl *V) const;

  /// Those that may change the variable, now or through a reference.
  llvm::SmallVector<const clang::DeclRefExpr *, 2>
  writesOf(const clang::VarDecl *V) const;
  /// Its initializer, if nothing changes it.
  const clang::Expr *definitionOf(const clang::VarDecl *V) const;

  Derivation derive(const clang::Expr *Size, int Axis) const;
  /// The quotient that \p Size is, or null if there is none or it rounds up.
  const clang::BinaryOperator *asFloorDivision(const clang::Expr *Size) const;
  /// The variables that \p E names, and those that their initializers and
  /// assignments do.
  llvm::SmallSetVector<const clang::VarDecl *, 8>
  sourcesOf(const clang::Expr *E) const;

private:
  bool isOnlyRead(const clang::Expr *Use) const;
  const clang::BinaryOperator *assignmentTo(const clang::Expr *Use) const;
  const clang::Expr *definitionOfAxis(const clang::VarDecl *Sizes,
                                      int Axis) const;

  llvm::DenseSet<const clang::FunctionDecl *> Added;
  llvm::DenseMap<const clang::Stmt *, const clang::Stmt *> Parents;
  llvm::DenseMap<const clang::VarDecl *, const clang::DeclStmt *> Declarations;
  llvm::DenseMap<const clang::ValueDecl *,
                 llvm::SmallVector<const clang::DeclRefExpr *, 2>>
      Uses;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_FIXES_SYNTAX_H
