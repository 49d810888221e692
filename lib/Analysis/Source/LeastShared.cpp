//===- LeastShared.cpp - The shared bytes that a kernel must have ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The compiler drops a variable unless live code both writes and reads it. Code
// counts as live unless constants may decide whether it runs.
//
//===----------------------------------------------------------------------===//

#include "Source/Accesses.h"
#include "Source/KernelFacts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"
#include <set>

using namespace clang;
using namespace launchcheck;

namespace {
enum class Runs { Never, Perhaps, Sometimes, Always };

class LiveAccesses {
public:
  LiveAccesses(const ASTContext &Context, const ArchDependence &Arch)
      : Context(Context), Arch(Arch) {}

  void run(KernelFacts &Facts) {
    enter(Facts.Decl, Varies::Never);
    for (const auto &[V, Use] : Variables) {
      // The optimiser splits an array that has only constant indices.
      if (V->getType()->isIncompleteType() || V->isInvalidDecl() || !Use.Read ||
          !Use.Written ||
          !(Use.Indexed || (Barriers && V->getType()->isScalarType())))
        continue;
      uint64_t Bytes = Context.getTypeSizeInChars(V->getType()).getQuantity();
      Facts.LeastStaticShared += Bytes;
      Facts.SureStaticShared += Use.isSurelyKept() ? Bytes : 0;
      Facts.StaticShared =
          std::max({Facts.StaticShared, Use.Level, Arch.ofValue(V)});
    }
  }

private:
  using Sources = std::set<unsigned>;

  struct Uses {
    bool Read = false, Written = false, Indexed = false;
    bool IsReadAfterBarrier = false;
    /// How many barriers came before the last write.
    unsigned BarriersAtWrite = 0;
    /// What the indices of each access are computed from.
    std::set<Sources> OfReads, OfWrites;
    Varies Level = Varies::Never;

    /// Whether a read may get what another thread or another index wrote.
    bool isSurelyKept() const {
      return IsReadAfterBarrier ||
             llvm::any_of(OfReads, [&](const Sources &Each) {
               return !OfWrites.count(Each);
             });
    }
  };
  /// What holds for the rest of the current function.
  struct Progress {
    const FunctionDecl *Function;
    Varies Level;
    bool MayHaveLeft = false;
  };

  void enter(const FunctionDecl *F, Varies Level) {
    const FunctionDecl *Definition = nullptr;
    const auto *Method = dyn_cast<CXXMethodDecl>(F);
    if (!F->hasBody(Definition) || (Method && Method->isVirtual()) ||
        !isDeviceCode(Definition) || !Entered.insert(Definition).second)
      return;
    llvm::SaveAndRestore InCallee(Now, {Definition, Level});
    visit(Definition->getBody(), Runs::Sometimes);
  }

  Varies levelAt(const Stmt *S) const {
    return std::max(Now.Level,
                    Arch.of({Now.Function->getBeginLoc(), S->getEndLoc()}));
  }

  /// Adds a hash of each parameter, global and index variable that \p S uses.
  void addSources(const Stmt *S, Sources &Out, unsigned Hops = 0) const {
    constexpr unsigned MostHops = 4;
    const auto *Name = dyn_cast_or_null<DeclRefExpr>(S);
    const auto *V = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (V && V->isLocalVarDecl() && V->getInit() && Hops < MostHops) {
      addSources(V->getInit(), Out, Hops + 1);
    } else if (isa_and_nonnull<PseudoObjectExpr>(S) ||
               (V && !V->isUsableInConstantExpressions(Context))) {
      llvm::FoldingSetNodeID Id;
      S->Profile(Id, Context, /*Canonical=*/false);
      Out.insert(Id.ComputeHash());
    } else if (S) {
      for (const Stmt *Child : S->children())
        addSources(Child, Out, Hops);
    }
  }

  void noteAccess(const Expr *Target, bool Uses::*Kind) {
    bool Indexed = false;
    const VarDecl *V =
        Target ? baseVariable(Target, Context, Indexed) : nullptr;
    if (!V || !isStaticShared(V))
      return;
    Uses &Use = Variables[V];
    Use.*Kind = true;
    Sources Own;
    addSources(Target, Own);
    (Kind == &Uses::Written ? Use.OfWrites : Use.OfReads).insert(Own);
    if (Kind == &Uses::Written)
      Use.BarriersAtWrite = Barriers;
    else
      Use.IsReadAfterBarrier |= Barriers > Use.BarriersAtWrite;
    Use.Indexed |= Indexed;
    Use.Level = std::max(Use.Level, levelAt(Target));
  }

  std::optional<llvm::APSInt> startValue(const Expr *E) const {
    const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
    if (const auto *V = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
        V && V->isLocalVarDecl() && V->getInit())
      E = V->getInit();
    Expr::EvalResult Result;
    return !E->isValueDependent() && E->EvaluateAsInt(Result, Context)
               ? std::optional(Result.Val.getInt())
               : std::nullopt;
  }

  /// Whether the optimiser may find \p S to be a constant.
  bool mayBeConstant(const Stmt *S) const {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
      const auto *V = dyn_cast<VarDecl>(Name->getDecl());
      return !V || Constants.contains(V) ||
             V->isUsableInConstantExpressions(Context);
    }
    if (const auto *Logical = dyn_cast<BinaryOperator>(S);
        Logical && Logical->isLogicalOp())
      return mayBeConstant(Logical->getLHS()) ||
             mayBeConstant(Logical->getRHS());
    // The index variables are properties.
    return !isa<PseudoObjectExpr>(S) &&
           llvm::all_of(S->children(), [&](const Stmt *Child) {
             return !Child || mayBeConstant(Child);
           });
  }

  /// When the code under \p Condition runs.
  Runs decide(const Expr *Condition, bool IsLoop) {
    if (!Condition || Condition->isValueDependent() ||
        !mayBeConstant(Condition))
      return Runs::Sometimes;
    Now.Level = std::max(Now.Level, Arch.ofValue(Condition));
    if (bool Value; Condition->EvaluateAsBooleanCondition(Value, Context))
      return Value ? Runs::Always : Runs::Never;
    const auto *Test = dyn_cast<BinaryOperator>(Condition->IgnoreParens());
    if (!IsLoop || !Test || !Test->isRelationalOp())
      return Runs::Perhaps;
    std::optional<llvm::APSInt> Start = startValue(Test->getLHS()),
                                End = startValue(Test->getRHS());
    int Order = Start && End ? llvm::APSInt::compareValues(*Start, *End) : 0;
    return Order == (Test->getOpcode() == BO_LT || Test->getOpcode() == BO_LE
                         ? -1
                         : 1)
               ? Runs::Sometimes
               : Runs::Perhaps;
  }

  void visitCall(const CallExpr *Call, const FunctionDecl *Callee) {
    Barriers += Callee->getBuiltinID() && Callee->getName() == "__syncthreads";
    if (const FunctionDecl *Definition = Callee->getDefinition())
      for (auto [Parameter, Argument] : llvm::zip(
               llvm::reverse(Definition->parameters()),
               llvm::reverse(ArrayRef(Call->getArgs(), Call->getNumArgs()))))
        if (mayBeConstant(Argument))
          Constants.insert(Parameter);
    enter(Callee, std::max(levelAt(Call), Callee->isTemplateInstantiation()
                                              ? Arch.ofUserCode()
                                              : Varies::Never));
  }

  /// \p When is Always or Perhaps within a branch that constants may decide,
  /// where a jump can make all that follows dead.
  void visit(const Stmt *S, Runs When) {
    constexpr unsigned MostDepth = 512;
    llvm::SaveAndRestore Nested(Depth, Depth + 1);
    if (!S || When == Runs::Never || Now.MayHaveLeft || Depth > MostDepth ||
        isa<UnaryExprOrTypeTraitExpr, LambdaExpr, CUDAKernelCallExpr>(S))
      return;
    if (When != Runs::Perhaps) {
      noteAccess(readBy(S), &Uses::Read);
      if (const auto *Call = dyn_cast<CallExpr>(S);
          Call && Call->getDirectCallee())
        visitCall(Call, Call->getDirectCallee());
    }
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        if (const auto *V = dyn_cast<VarDecl>(D); V && V->getInit()) {
          if (mayBeConstant(V->getInit()))
            Constants.insert(V);
          if (!V->isUsed())
            When = Runs::Perhaps;
        }

    const Expr *Condition = conditionOf(S);
    Runs First = When, Second = When;
    for (const Stmt *Child : S->children()) {
      visit(Child, isElse(Child, S) ? Second : First);
      if (!Condition || Child != Condition)
        continue;
      Runs Taken = decide(Condition, isa<ForStmt, WhileStmt>(S));
      if (Taken != Runs::Sometimes && isa<SwitchStmt, BinaryOperator>(S))
        Taken = Runs::Perhaps;
      First = When == Runs::Perhaps ? std::min(Taken, When) : Taken;
      Second = Taken == Runs::Always   ? Runs::Never
               : Taken != Runs::Never  ? First
               : When == Runs::Perhaps ? When
                                       : Runs::Always;
    }
    if (When != Runs::Perhaps)
      noteAccess(writtenBy(S), &Uses::Written);
    Now.MayHaveLeft |= When != Runs::Sometimes &&
                       isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(S);
  }

  static const Expr *conditionOf(const Stmt *S) {
    return llvm::TypeSwitch<const Stmt *, const Expr *>(S)
        .Case<IfStmt, ForStmt, WhileStmt, SwitchStmt, ConditionalOperator>(
            [](const auto *Branch) { return Branch->getCond(); })
        .Case([](const BinaryOperator *E) {
          return E->isLogicalOp() ? E->getLHS() : nullptr;
        })
        .Default(nullptr);
  }

  static bool isElse(const Stmt *Child, const Stmt *S) {
    const auto *If = dyn_cast<IfStmt>(S);
    const auto *Choice = dyn_cast<ConditionalOperator>(S);
    return (If && Child == If->getElse()) ||
           (Choice && Child == Choice->getFalseExpr());
  }

  const ASTContext &Context;
  const ArchDependence &Arch;
  Progress Now{};
  unsigned Depth = 0;
  llvm::SmallPtrSet<const FunctionDecl *, 16> Entered;
  /// The locals and parameters that start as what may be a constant.
  llvm::SmallPtrSet<const VarDecl *, 16> Constants;
  llvm::MapVector<const VarDecl *, Uses> Variables;
  unsigned Barriers = 0;
};
} // namespace

void launchcheck::measureStaticShared(KernelFacts &Facts,
                                      const ArchDependence &Arch) {
  if (!Facts.IsDefined)
    return;
  LiveAccesses(Facts.Decl->getASTContext(), Arch).run(Facts);
  Facts.MostStaticShared = mostStaticShared(Facts.Decl, Arch);
}
