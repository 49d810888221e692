//===- DisabledAsserts.cpp - What NDEBUG has left out ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/DisabledAsserts.h"
#include "Source/Callees.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace launchcheck;

/// All that is left of one is a constant that is cast to void.
static bool isEmptyMacro(const Stmt *S, const ASTContext &AST) {
  const SourceManager &SM = AST.getSourceManager();
  const auto *Cast = dyn_cast<ExplicitCastExpr>(S);
  if (!Cast || !Cast->getType()->isVoidType() ||
      !isa<IntegerLiteral>(Cast->getSubExpr()->IgnoreParens()) ||
      !S->getBeginLoc().isMacroID())
    return false;
  return Lexer::getImmediateMacroName(S->getBeginLoc(), SM, AST.getLangOpts())
      .contains_insensitive("assert");
}

bool launchcheck::hasDisabledAssert(const FunctionDecl *F) {
  SmallVector<const Stmt *> Work{outsideLambdas(F)->getBody()};
  while (!Work.empty())
    if (const Stmt *S = Work.pop_back_val()) {
      if (isEmptyMacro(S, F->getASTContext()))
        return true;
      llvm::append_range(Work, S->children());
    }
  return false;
}
