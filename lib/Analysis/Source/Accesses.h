//===- Accesses.h - Reads and writes in device code -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_SOURCE_ACCESSES_H
#define LAUNCHCHECK_LIB_ANALYSIS_SOURCE_ACCESSES_H

#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"

namespace launchcheck {

/// The variable that an lvalue or pointer is part of. \p Indexed is set if the
/// part is chosen at run time.
inline const clang::VarDecl *baseVariable(const clang::Expr *E,
                                          const clang::ASTContext &Context,
                                          bool &Indexed) {
  while (true) {
    E = E->IgnoreParenCasts();
    if (const auto *Subscript = clang::dyn_cast<clang::ArraySubscriptExpr>(E)) {
      Indexed |= Subscript->getIdx()->isValueDependent() ||
                 !Subscript->getIdx()->isEvaluatable(Context);
      E = Subscript->getBase();
    } else if (const auto *Member = clang::dyn_cast<clang::MemberExpr>(E)) {
      E = Member->getBase();
    } else if (const auto *Unary = clang::dyn_cast<clang::UnaryOperator>(E);
               Unary && (Unary->getOpcode() == clang::UO_Deref ||
                         Unary->getOpcode() == clang::UO_AddrOf)) {
      E = Unary->getSubExpr();
    } else if (const auto *Sum = clang::dyn_cast<clang::BinaryOperator>(E);
               Sum && Sum->isAdditiveOp()) {
      E = Sum->getLHS();
    } else {
      const auto *Name = clang::dyn_cast<clang::DeclRefExpr>(E);
      return Name ? clang::dyn_cast<clang::VarDecl>(Name->getDecl()) : nullptr;
    }
  }
}

inline bool isDynamicShared(const clang::VarDecl *V) {
  return V->hasAttr<clang::CUDASharedAttr>() && V->hasExternalStorage();
}

inline bool isStaticShared(const clang::VarDecl *V) {
  return V->hasAttr<clang::CUDASharedAttr>() && !V->hasExternalStorage();
}

/// False for the host's overload, which the host's parse of device code finds.
inline bool isDeviceCode(const clang::FunctionDecl *F) {
  return F->hasAttr<clang::CUDADeviceAttr>() ||
         F->hasAttr<clang::CUDAGlobalAttr>();
}

/// The lvalue that \p S reads, or null.
inline const clang::Expr *readBy(const clang::Stmt *S) {
  const auto *Cast = clang::dyn_cast<clang::ImplicitCastExpr>(S);
  return Cast && Cast->getCastKind() == clang::CK_LValueToRValue
             ? Cast->getSubExpr()
             : nullptr;
}

inline const clang::Expr *writtenBy(const clang::Stmt *S) {
  const auto *Assignment = clang::dyn_cast<clang::BinaryOperator>(S);
  return Assignment && Assignment->isAssignmentOp() ? Assignment->getLHS()
                                                    : nullptr;
}

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_SOURCE_ACCESSES_H
