//===- Waits.cpp - Loops in source that may wait --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixes/Waits.h"
#include "Fixes/Syntax.h"
#include "Source/Accesses.h"
#include "Source/ReachedCode.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Twin/Assembly.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace launchcheck;

static bool assigns(const Stmt *Code, const VarDecl *V) {
  return V && hasPart(Code, [&](const Stmt *S) {
           const auto *Unary = dyn_cast<UnaryOperator>(S);
           const Expr *Target = Unary && Unary->isIncrementDecrementOp()
                                    ? Unary->getSubExpr()
                                    : writtenBy(S);
           return Target && asLocal(Target) == V;
         });
}

/// As in "do { seen = old; old = atomicCAS(p, seen, ...); } while (old !=
/// seen)", which goes round only because another thread got on.
static bool retries(const CallExpr *Exchange, const Stmt *Loop) {
  const auto *Do = dyn_cast<DoStmt>(Loop);
  const VarDecl *Expected = Do && Exchange->getNumArgs() == 3
                                ? asLocal(Exchange->getArg(1))
                                : nullptr;
  const auto *Test =
      Expected ? dyn_cast<BinaryOperator>(stripped(Do->getCond())) : nullptr;
  return Test && Test->getOpcode() == BO_NE &&
         assigns(Do->getBody(), Expected) &&
         (asLocal(Test->getLHS()) == Expected ||
          asLocal(Test->getRHS()) == Expected);
}

namespace {
/// Finds a read that may see what another block has just written. A plain read
/// would be a race.
class PollFinder : ReachedCode {
public:
  explicit PollFinder(const Stmt *Loop) : Loop(Loop) {}

  bool polls(const Stmt *Code, const FunctionDecl *Within) {
    return !walk(Code, Within) || Polls;
  }

private:
  bool visit(const Stmt *S, const FunctionDecl *Within) override {
    if (const Expr *Source = readBy(S)) {
      bool Indexed = false;
      const VarDecl *Base =
          baseVariable(Source, Within->getASTContext(), Indexed);
      Polls |= Source->getType().isVolatileQualified() &&
               !(Base && Base->hasAttr<CUDASharedAttr>());
    } else if (const auto *Asm = dyn_cast<GCCAsmStmt>(S)) {
      flow::Access Made =
          accessOfAssembly(assemblyText(Asm, Within->getASTContext()));
      Polls |= Made.Polls || Made.Adds || Made.Exchanges;
    } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      std::string Name = Callee ? Callee->getNameAsString() : "";
      if (Name == "atomicCAS" && retries(Call, Loop))
        return false;
      // cuda::atomic has its code only in a parse of the device side.
      Polls |= containsAny(Name, {"atomic", "Atomic", "fence", "nanosleep"}) ||
               (isa_and_nonnull<CXXMethodDecl>(Callee) &&
                containsAny(cast<CXXMethodDecl>(Callee)->getParent()->getName(),
                            {"atomic", "semaphore", "latch"}));
    }
    Polls |= isa<AtomicExpr>(S);
    return !Polls;
  }

  void miss(const FunctionDecl *) override {}

  const Stmt *Loop;
  bool Polls = false;
};
} // namespace

/// Its counter alone ends it, whatever the body reads.
static bool isCounted(const ForStmt *Loop, const FunctionDecl *Within) {
  const Expr *Test = Loop->getCond();
  bool Steps = false, IsSteered = false;
  forEachPart(Test, [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const VarDecl *V = Name ? asLocal(Name) : nullptr;
    Steps |= assigns(Loop->getInc(), V);
    IsSteered |= assigns(Loop->getBody(), V);
  });
  return Steps && !IsSteered && !PollFinder(Loop).polls(Test, Within) &&
         !PollFinder(Loop).polls(Loop->getInc(), Within);
}

/// The body moves on one of the condition's variables in each round.
static bool isCounted(const WhileStmt *Loop, const FunctionDecl *Within) {
  const auto *Test = dyn_cast<BinaryOperator>(stripped(Loop->getCond()));
  const auto *Body = dyn_cast<CompoundStmt>(Loop->getBody());
  const VarDecl *Counter =
      Test && Test->isRelationalOp() ? asLocal(Test->getLHS()) : nullptr;
  if (!Counter || !Body || Body->body_empty())
    return false;
  const Stmt *Last = Body->body_back();
  return isa<UnaryOperator, CompoundAssignOperator>(Last) &&
         assigns(Last, Counter) && !assigns(Body, asLocal(Test->getRHS())) &&
         !hasPart(Body, llvm::IsaPred<ContinueStmt>) &&
         !PollFinder(Loop).polls(Test, Within) &&
         !PollFinder(Loop).polls(Last, Within);
}

bool launchcheck::mayWait(const Stmt *S, const FunctionDecl *Within) {
  const ASTContext &AST = Within->getASTContext();
  if (const auto *Jump = dyn_cast<GotoStmt>(S))
    return AST.getSourceManager().isBeforeInTranslationUnit(
               Jump->getLabel()->getLocation(), Jump->getGotoLoc()) &&
           PollFinder(S).polls(Within->getBody(), Within);
  const auto *For = dyn_cast<ForStmt>(S);
  const auto *While = dyn_cast<WhileStmt>(S);
  const auto *Do = dyn_cast<DoStmt>(S);
  return ((For && !isCounted(For, Within)) ||
          (While && !isCounted(While, Within)) ||
          (Do && constantOf(Do->getCond(), AST) != 0)) &&
         PollFinder(S).polls(S, Within);
}
