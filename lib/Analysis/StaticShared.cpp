//===- StaticShared.cpp - A kernel's __shared__ variables -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Accesses.h"
#include "KernelFacts.h"
#include "Known.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;
using namespace launchcheck;

/// Whether \p S runs no code but that of its children, its destructor, and what
/// SharedFinder::enterCalls finds.
static bool isModelled(const Stmt *S) {
  return isa<
      AbstractConditionalOperator, ArrayInitIndexExpr, ArrayInitLoopExpr,
      ArraySubscriptExpr, AtomicExpr, AttributedStmt, BinaryOperator, BreakStmt,
      CallExpr, CastExpr, CharacterLiteral, CompoundStmt, ConstantExpr,
      ContinueStmt, CXXBindTemporaryExpr, CXXBoolLiteralExpr, CXXConstructExpr,
      CXXDefaultArgExpr, CXXDefaultInitExpr, CXXForRangeStmt,
      CXXNullPtrLiteralExpr, CXXScalarValueInitExpr, CXXStdInitializerListExpr,
      CXXThisExpr, DeclRefExpr, DeclStmt, DoStmt, ExprWithCleanups,
      FloatingLiteral, ForStmt, GCCAsmStmt, GNUNullExpr, GotoStmt, IfStmt,
      ImplicitValueInitExpr, InitListExpr, IntegerLiteral, LabelStmt,
      LambdaExpr, MaterializeTemporaryExpr, MemberExpr, MSPropertyRefExpr,
      NullStmt, OpaqueValueExpr, ParenExpr, PredefinedExpr, PseudoObjectExpr,
      ReturnStmt, SizeOfPackExpr, SourceLocExpr, StmtExpr, StringLiteral,
      SubstNonTypeTemplateParmExpr, SwitchCase, SwitchStmt, TypeTraitExpr,
      UnaryOperator, WhileStmt>(S);
}

namespace {
/// Finds the shared variables of a kernel and of what it calls.
class SharedFinder {
public:
  SharedFinder(const ASTContext &Context, const ArchDependence &Arch)
      : Context(Context), Arch(Arch) {}

  void run(KernelFacts &Facts) {
    enter(Facts.Decl, /*Live=*/true);
    constexpr unsigned Budget = 200000;
    for (unsigned Steps = 0; !Work.empty() && Steps < Budget; ++Steps) {
      auto [S, Live] = Work.pop_back_val();
      visit(S, Live);
    }
    uint64_t Most = 0;
    for (const auto &[V, Use] : Variables) {
      if (V->getType()->isIncompleteType() || V->isInvalidDecl())
        continue;
      uint64_t Size = Context.getTypeSizeInChars(V->getType()).getQuantity();
      // Each variable may be padded, and the dynamic part starts aligned.
      Most += llvm::alignTo(
          Size, std::max<uint64_t>(Context.getDeclAlign(V).getQuantity(), 16));
      Varies Level = std::max(Use.Level, Arch.ofValue(V));
      Complete &= Level == Varies::Never;
      // The optimiser splits an array that has only constant indices.
      if (Use.Read && Use.Written &&
          (Use.Indexed || (HasBarrier && V->getType()->isScalarType()))) {
        Facts.LeastStaticShared += Size;
        Facts.StaticShared = std::max(Facts.StaticShared, Level);
      }
    }
    if (Complete && Work.empty())
      Facts.MostStaticShared = Most;
  }

private:
  struct Uses {
    bool Read = false, Written = false, Indexed = false;
    Varies Level = Varies::Never;
  };

  void enter(const FunctionDecl *F, bool Live) {
    const FunctionDecl *Definition = nullptr;
    const auto *Method = dyn_cast<CXXMethodDecl>(F);
    if (!F->hasBody(Definition) || (Method && Method->isVirtual())) {
      Complete &=
          F->isTrivial() || F->getBuiltinID() || (!Method && isInToolkit(F));
      return;
    }
    if (!Entered.insert(Definition).second)
      return;
    // CUDA's own C functions vary by target, and have no shared variables.
    Complete &=
        !Definition->isWeak() &&
        (Arch.of(Definition->getSourceRange()) == Varies::Never ||
         (F->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
          isInToolkit(Definition)));
    Work.emplace_back(Definition->getBody(), Live);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        Work.emplace_back(Initializer->getInit(), Live);
  }

  void enterDestructor(QualType Type, bool Live) {
    const CXXRecordDecl *Record =
        Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!Record || !Record->hasDefinition() || Record->hasTrivialDestructor() ||
        !Destroyed.insert(Record).second)
      return;
    if (const CXXDestructorDecl *Destructor = Record->getDestructor())
      enter(Destructor, Live);
    for (const CXXBaseSpecifier &Base : Record->bases())
      enterDestructor(Base.getType(), Live);
    for (const FieldDecl *Field : Record->fields())
      enterDestructor(Field->getType(), Live && !Record->isUnion());
  }

  void enterDeclared(const VarDecl *V) {
    Complete &= effectOfAttributes(V) != AttributeEffect::Unknown;
    enterDestructor(V->getType(), /*Live=*/false);
    if (const auto *Decomposition = dyn_cast<DecompositionDecl>(V))
      for (const BindingDecl *Binding : Decomposition->flat_bindings())
        if (const VarDecl *Holder = Binding->getHoldingVar())
          Work.emplace_back(Holder->getInit(), false);
  }

  /// What the source does not spell counts for the upper bound only.
  void enterCalls(const Stmt *S, bool Live) {
    if (const auto *E = dyn_cast<Expr>(S);
        E && E->isPRValue() && !E->getType().isNull())
      enterDestructor(E->getType(), /*Live=*/false);
    if (const auto *Call = dyn_cast<CallExpr>(S)) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      Complete &= Callee != nullptr;
      if (Callee && !isa<CUDAKernelCallExpr>(Call))
        enter(Callee, Live);
      if (const auto *Destructor = dyn_cast_or_null<CXXDestructorDecl>(Callee))
        enterDestructor(Destructor->getFunctionObjectParameterType(), false);
      HasBarrier |= Callee && Callee->getBuiltinID() &&
                    Callee->getName() == "__syncthreads";
    } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
      enter(Construct->getConstructor(), Live);
    } else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S)) {
      Work.emplace_back(Argument->getExpr(), false);
    } else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(S)) {
      Work.emplace_back(Member->getExpr(), false);
    } else if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(S)) {
      Work.emplace_back(Opaque->getSourceExpr(), false);
    } else if (const auto *List = dyn_cast<InitListExpr>(S)) {
      Work.emplace_back(List->getArrayFiller(), false);
    } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declaration->decls())
        if (const auto *V = dyn_cast<VarDecl>(D))
          enterDeclared(V);
    }
  }

  void noteAccess(const Expr *Target, bool Uses::*Kind) {
    bool Indexed = false;
    const VarDecl *V =
        Target ? baseVariable(Target, Context, Indexed) : nullptr;
    if (!V || !V->hasAttr<CUDASharedAttr>() || isDynamicShared(V))
      return;
    Uses &Use = Variables[V];
    Use.*Kind = true;
    Use.Indexed |= Indexed;
    Use.Level = std::max(Use.Level, Arch.of(Target->getSourceRange()));
  }

  bool isConstant(const Expr *Condition, bool &Value) const {
    return Condition && !Condition->isValueDependent() &&
           Condition->EvaluateAsBooleanCondition(Value, Context);
  }

  void visit(const Stmt *S, bool Live) {
    if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
      return;
    if (Live) {
      noteAccess(readBy(S), &Uses::Read);
      noteAccess(writtenBy(S), &Uses::Written);
    }
    if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
      if (const auto *V = dyn_cast<VarDecl>(Name->getDecl());
          V && V->hasAttr<CUDASharedAttr>() && !isDynamicShared(V))
        Variables[V];
    } else if (const auto *Asm = dyn_cast<GCCAsmStmt>(S)) {
      // Assembly can declare or name a variable. A library's names none of
      // ours.
      Complete &=
          Context.getSourceManager().isInSystemHeader(Asm->getAsmLoc()) &&
          !StringRef(Asm->getAsmString()).contains(".shared");
    }
    Complete &= isModelled(S);
    enterCalls(S, Live);

    const auto *If = dyn_cast<IfStmt>(S);
    bool Value = false;
    bool Decided = If && isConstant(If->getCond(), Value);
    const auto *Declaration = dyn_cast<DeclStmt>(S);
    if (const auto *V = Declaration && Declaration->isSingleDecl()
                            ? dyn_cast<VarDecl>(Declaration->getSingleDecl())
                            : nullptr)
      Live &= V->isUsed();
    for (const Stmt *Child : S->children()) {
      Work.emplace_back(Child,
                        Live && !(Decided && Child == (Value ? If->getElse()
                                                             : If->getThen())));
      // What follows a branch on a constant may be dead, if that branch
      // returns.
      if (const auto *Branch = dyn_cast_or_null<IfStmt>(Child);
          Branch && isConstant(Branch->getCond(), Value) && Value &&
          endsInReturn(Branch->getThen()))
        Live = false;
    }
  }

  static bool endsInReturn(const Stmt *S) {
    const auto *Block = dyn_cast<CompoundStmt>(S);
    return isa_and_nonnull<ReturnStmt>(Block ? Block->body_back() : S);
  }

  const ASTContext &Context;
  const ArchDependence &Arch;
  /// With false for code that the compiler may drop.
  SmallVector<std::pair<const Stmt *, bool>> Work;
  llvm::SmallPtrSet<const FunctionDecl *, 16> Entered;
  llvm::SmallPtrSet<const CXXRecordDecl *, 8> Destroyed;
  llvm::MapVector<const VarDecl *, Uses> Variables;
  bool Complete = true;
  bool HasBarrier = false;
};
} // namespace

void launchcheck::measureStaticShared(KernelFacts &Facts,
                                      const ArchDependence &Arch) {
  if (Facts.IsDefined)
    SharedFinder(Facts.Decl->getASTContext(), Arch).run(Facts);
}
