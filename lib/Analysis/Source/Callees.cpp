//===- Callees.cpp - What a call may do, by its syntax --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/Callees.h"
#include "Source/Libraries.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace launchcheck;

ArrayRef<const Expr *> launchcheck::argumentsOf(const Expr *Call) {
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Call))
    return {Construct->getArgs(), Construct->getNumArgs()};
  return {cast<CallExpr>(Call)->getArgs(), cast<CallExpr>(Call)->getNumArgs()};
}

bool launchcheck::isDispatched(const Expr *E, const FunctionDecl *Callee) {
  const auto *Call = dyn_cast<CallExpr>(E);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (!Call || !Method)
    return false;
  const auto *Member = dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParens());
  return Method->isVirtual() && !Method->hasAttr<FinalAttr>() &&
         !Method->getParent()->hasAttr<FinalAttr>() &&
         !(Member && Member->hasQualifier());
}

bool launchcheck::hasSpecializedCall(const CXXRecordDecl *Instance) {
  return llvm::any_of(Instance->methods(), [](const CXXMethodDecl *Method) {
    return Method->getOverloadedOperator() == OO_Call &&
           Method->getMostRecentDecl()->getTemplateSpecializationKind() ==
               TSK_ExplicitSpecialization;
  });
}

const FunctionDecl *launchcheck::ownerOfLambda(const FunctionDecl *F) {
  return F && isLambdaCallOperator(F)
             ? dyn_cast<FunctionDecl>(F->getParent()->getParent())
             : nullptr;
}

SmallVector<const FunctionDecl *, 2>
launchcheck::ownersOfLambda(const FunctionDecl *F) {
  SmallVector<const FunctionDecl *, 2> Owners;
  while ((F = ownerOfLambda(F)))
    Owners.push_back(F);
  return Owners;
}

const FunctionDecl *launchcheck::outsideLambdas(const FunctionDecl *F) {
  auto Owners = ownersOfLambda(F);
  return Owners.empty() ? F : Owners.back();
}

static bool mayLeave(const Stmt *S, bool Always, unsigned Depth) {
  if (!S || isa<LambdaExpr>(S) ||
      (Always &&
       !isa<CompoundStmt, CallExpr, CXXThrowExpr, ExprWithCleanups>(S)))
    return false;
  const auto *Call = dyn_cast<CallExpr>(S);
  return isa<CXXThrowExpr>(S) ||
         (Call && mayNotReturn(Call->getDirectCallee(), Always, Depth + 1)) ||
         llvm::any_of(S->children(), [&](const Stmt *Child) {
           return mayLeave(Child, Always, Depth);
         });
}

bool launchcheck::mayNotReturn(const FunctionDecl *F, bool Always,
                               unsigned Depth) {
  constexpr unsigned Deepest = 3;
  return F && (F->isNoReturn() || (Depth < Deepest && !isInLibrary(F) &&
                                   mayLeave(F->getBody(), Always, Depth)));
}
