//===- MissingShared.cpp - The rule missing-shared ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/Check.h"
#include "Source/Accesses.h"
#include "Source/KnownFunctions.h"
#include "launchcheck/Rules/Text.h"

using namespace clang;
using namespace launchcheck;

/// Whether every child of \p S is evaluated whenever \p S is. The compiler
/// drops the initializer of a variable that goes unused.
static bool evaluatesAllChildren(const Stmt *S) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(S))
    return !Binary->isLogicalOp();
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return !Call->getBuiltinCallee();
  return isa<ArraySubscriptExpr, CastExpr, CompoundStmt, CXXBindTemporaryExpr,
             CXXConstructExpr, ExprWithCleanups, InitListExpr,
             MaterializeTemporaryExpr, MemberExpr, ParenExpr, UnaryOperator>(S);
}

namespace {
/// Looks for an access to dynamic shared memory in the code that every thread
/// runs: from the start of the kernel, outside branches, until one may leave.
class AccessFinder {
public:
  AccessFinder(const ASTContext &Context, const ArchDependence &Arch)
      : Context(Context), Arch(Arch) {}

  void visit(const Stmt *S, bool Certain, unsigned Depth = 0) {
    if (!S || Found || MayHaveLeft || isa<UnaryExprOrTypeTraitExpr>(S))
      return;
    MayHaveLeft =
        Depth > MostDepth || isa<GotoStmt, IndirectGotoStmt, AsmStmt>(S);
    // An offset that is a distance from there may lead anywhere.
    if (const auto *Distance = dyn_cast<BinaryOperator>(S))
      MayHaveLeft |= Distance->getOpcode() == BO_Sub &&
                     Distance->getType()->isIntegerType() &&
                     pointsToDynamic(Distance->getRHS());
    const Expr *Target = readBy(S) ? readBy(S) : writtenBy(S);
    if (readBy(S) && isa<DeclRefExpr>(Target->IgnoreParens()))
      return;
    // Any other use of a pointer variable may change it.
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      Pointers.erase(Name->getDecl());
    const auto *Lambda = dyn_cast<LambdaExpr>(S);
    for (const Stmt *Child : S->children())
      if (!Lambda || Child != Lambda->getBody())
        visit(Child, Certain && evaluatesAllChildren(S), Depth + 1);
    if (Target && Certain && !Found && !MayHaveLeft &&
        !isa<DeclRefExpr>(Target->IgnoreParens()) && pointsToDynamic(Target))
      Found = Target;
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        if (const auto *V = dyn_cast<VarDecl>(D);
            V && V->getType()->isPointerType() && V->getInit() &&
            pointsToDynamic(V->getInit()))
          Pointers.insert(V);
    // Another target may have a branch that this one discards.
    const auto *If = dyn_cast<IfStmt>(S);
    MayHaveLeft |= (If && If->isConstexpr() &&
                    Arch.ofValue(If->getCond()) != Varies::Never) ||
                   isa<ReturnStmt>(S) || callMayExit(S, Depth);
  }

  const Expr *Found = nullptr;

private:
  static constexpr unsigned MostDepth = 256;

  bool pointsToDynamic(const Expr *E) const {
    bool Indexed = false;
    const VarDecl *Base = baseVariable(E, Context, Indexed);
    return Base && (isDynamicShared(Base) || Pointers.contains(Base));
  }

  bool callMayExit(const Stmt *S, unsigned Depth) {
    const auto *Construct = dyn_cast<CXXConstructExpr>(S);
    if (!Construct && !isa<CallExpr>(S))
      return false;
    const FunctionDecl *Callee = Construct
                                     ? Construct->getConstructor()
                                     : cast<CallExpr>(S)->getDirectCallee();
    if (!Callee)
      return true;
    if (Callee->isTrivial() || Callee->getBuiltinID() || isInToolkit(Callee) ||
        !Entered.insert(Callee).second)
      return Callee->isNoReturn();
    return !Callee->hasBody() || mayExit(Callee->getBody(), Depth + 1);
  }

  bool mayExit(const Stmt *S, unsigned Depth) {
    const auto *Asm = dyn_cast_or_null<GCCAsmStmt>(S);
    return S && (Depth > MostDepth ||
                 (Asm && StringRef(Asm->getAsmString()).contains("exit")) ||
                 callMayExit(S, Depth) ||
                 llvm::any_of(S->children(), [&](const Stmt *Child) {
                   return mayExit(Child, Depth + 1);
                 }));
  }

  const ASTContext &Context;
  const ArchDependence &Arch;
  llvm::SmallPtrSet<const ValueDecl *, 4> Pointers;
  llvm::SmallPtrSet<const FunctionDecl *, 8> Entered;
  bool MayHaveLeft = false;
};
} // namespace

/// An access to extern __shared__ memory that every thread makes, or null.
static const Expr *findAccess(const FunctionDecl *Kernel,
                              const ArchDependence &Arch) {
  if (!Kernel->hasBody(Kernel))
    return nullptr;
  AccessFinder Finder(Kernel->getASTContext(), Arch);
  Finder.visit(Kernel->getBody(), /*Certain=*/true);
  return Finder.Found && Arch.of({Kernel->getBeginLoc(),
                                  Finder.Found->getEndLoc()}) == Varies::Never
             ? Finder.Found
             : nullptr;
}

namespace {
class MissingSharedCheck : public Check {
  void checkCase(Candidate &S) override {
    if (!S.kernel() || S.exactValueOf(S.V.Shared) != 0)
      return;
    auto [It, IsNew] = Accesses.try_emplace(S.kernel());
    if (IsNew)
      It->second = findAccess(S.kernel(), S.Context.File.Arch);
    if (!It->second)
      return;
    if (Diagnosis *D = S.report({Rule::MissingShared, Operand::Shared},
                                concat("'", S.name(),
                                       "' uses extern __shared__ memory, and "
                                       "the launch gives it 0 bytes")))
      D->Notes.push_back(
          {It->second->getExprLoc(),
           "every thread makes this access: give its size in the launch"});
  }

  llvm::DenseMap<const FunctionDecl *, const Expr *> Accesses;
};
} // namespace

std::unique_ptr<Check> launchcheck::createMissingSharedCheck() {
  return std::make_unique<MissingSharedCheck>();
}
