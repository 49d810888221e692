//===- AroundLaunch.cpp - What a run does not show of a function ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/AroundLaunch.h"
#include "Source/Callees.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace launchcheck;

/// Leaves out the sizes of launches.
static bool anyStatement(const FunctionDecl *F,
                         llvm::function_ref<bool(const Stmt *)> Holds) {
  SmallVector<const Stmt *> Work{outsideLambdas(F)->getBody()};
  while (!Work.empty())
    if (const Stmt *S = Work.pop_back_val()) {
      if (Holds(S))
        return true;
      if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(S))
        llvm::append_range(Work, Launch->arguments());
      else
        llvm::append_range(Work, S->children());
    }
  return false;
}

bool launchcheck::hasDisabledAssert(const FunctionDecl *F) {
  const ASTContext &AST = F->getASTContext();
  // All that is left of one is a constant that is cast to void.
  return anyStatement(F, [&](const Stmt *S) {
    const auto *Cast = dyn_cast<ExplicitCastExpr>(S);
    return Cast && Cast->getType()->isVoidType() &&
           isa<IntegerLiteral>(Cast->getSubExpr()->IgnoreParens()) &&
           S->getBeginLoc().isMacroID() &&
           Lexer::getImmediateMacroName(
               S->getBeginLoc(), AST.getSourceManager(), AST.getLangOpts())
               .contains_insensitive("assert");
  });
}

bool launchcheck::isUsedAfter(const LaunchSite &Site,
                              ArrayRef<const NamedDecl *> Variables,
                              ArrayRef<uint64_t> Values) {
  if (!Site.Within)
    return false;
  const ASTContext &AST = Site.Within->getASTContext();
  return anyStatement(Site.Within, [&](const Stmt *S) {
    const auto *E = dyn_cast<Expr>(S);
    if (!E || E->getBeginLoc().isInvalid() ||
        !AST.getSourceManager().isBeforeInTranslationUnit(
            Site.Call->getEndLoc(), E->getBeginLoc()))
      return false;
    if (const auto *Name = dyn_cast<DeclRefExpr>(E);
        Name && llvm::is_contained(Variables, Name->getDecl()))
      return true;
    Expr::EvalResult Result;
    return !Values.empty() && !E->isValueDependent() &&
           E->getType()->isIntegerType() && E->EvaluateAsInt(Result, AST) &&
           llvm::is_contained(Values, Result.Val.getInt().getLimitedValue());
  });
}
