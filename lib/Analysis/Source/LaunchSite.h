//===- LaunchSite.h - A launch in the source ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_SOURCE_LAUNCHSITE_H
#define LAUNCHCHECK_LIB_ANALYSIS_SOURCE_LAUNCHSITE_H

#include "launchcheck/Rules/Launch.h"
#include "launchcheck/Rules/LaunchApi.h"
#include "clang/AST/ExprCXX.h"

namespace launchcheck {

struct LaunchSite {
  const clang::CallExpr *Call;
  LaunchForm Form;
  bool Cooperative = false;
  /// Null in the initializer of a global, and in a default argument or member
  /// initializer, which many functions may run.
  const clang::FunctionDecl *Within = nullptr;
  /// It is in a system header or a framework.
  bool InLibrary = false;
  bool ResultIsUsed = false;
  /// It is a <<<>>> directly in a block, so a statement can go before it.
  bool IsStatement = false;

  /// Nothing unless \p Call is a launch. \p CudaName is that of its callee.
  static std::optional<LaunchSite> classify(const clang::CallExpr *Call,
                                            llvm::StringRef CudaName);

  /// The call whose arguments hold the sizes.
  const clang::CallExpr *configuration() const;
  /// Its first token, which is the "<<<" if there is one.
  clang::SourceLocation anchor() const {
    return configuration()->getBeginLoc();
  }
  /// The argument that gives a part of the launch, or null if none does alone.
  const clang::Expr *operand(Operand Part, int Axis) const;
  /// Whether its function is a wrapper, which only hands this size on: a whole
  /// dim3, or any size if the kernel is handed on too.
  bool passesOn(Operand Part, int Axis) const;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_SOURCE_LAUNCHSITE_H
