//===- MostShared.cpp - The shared bytes that a kernel may have -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/Accesses.h"
#include "Source/Attributes.h"
#include "Source/KernelFacts.h"
#include "Source/KnownFunctions.h"
#include "Source/Libraries.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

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

static bool isChosenByTypes(const Stmt *S) {
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return !Call->getDirectCallee() ||
           !(Call->getBuiltinCallee() ||
             isInToolkit(Call->getDirectCallee())) ||
           Call->getDirectCallee()->isTemplateInstantiation();
  const auto *If = dyn_cast<IfStmt>(S);
  return (If && If->isConstexpr()) || isa<CXXConstructExpr, InitListExpr>(S);
}

namespace {
/// Finds every shared variable that a kernel and its callees may use.
class SharedFinder {
public:
  SharedFinder(const ASTContext &Context, const ArchDependence &Arch)
      : Context(Context), Arch(Arch) {}

  std::optional<uint64_t> run(const FunctionDecl *Kernel) {
    enter(Kernel);
    constexpr unsigned Budget = 200000;
    for (unsigned Steps = 0; Complete && !Work.empty() && Steps < Budget;
         ++Steps)
      visit(Work.pop_back_val());
    uint64_t Bytes = 0;
    for (const VarDecl *V : Variables) {
      if (V->getType()->isIncompleteType() || V->isInvalidDecl() ||
          Arch.ofValue(V) != Varies::Never)
        return std::nullopt;
      // Each variable may be padded, and the dynamic part starts aligned.
      Bytes += llvm::alignTo(
          Context.getTypeSizeInChars(V->getType()).getQuantity(),
          std::max<uint64_t>(Context.getDeclAlign(V).getQuantity(), 16));
    }
    return Complete && Work.empty() ? std::optional(Bytes) : std::nullopt;
  }

private:
  void enter(const FunctionDecl *F) {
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
        isDeviceCode(Definition) && !Definition->isWeak() &&
        (Arch.of(Definition->getSourceRange()) == Varies::Never ||
         (F->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
          isInToolkit(Definition)));
    Work.push_back(Definition->getBody());
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        Work.push_back(Initializer->getInit());
  }

  void enterDestructor(QualType Type) {
    const CXXRecordDecl *Record =
        Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!Record || !Record->hasDefinition() || Record->hasTrivialDestructor() ||
        !Destroyed.insert(Record).second)
      return;
    if (const CXXDestructorDecl *Destructor = Record->getDestructor())
      enter(Destructor);
    for (const CXXBaseSpecifier &Base : Record->bases())
      enterDestructor(Base.getType());
    for (const FieldDecl *Field : Record->fields())
      enterDestructor(Field->getType());
  }

  void enterDeclared(const VarDecl *V) {
    Complete &= effectOfAttributes(V) != AttributeEffect::Unknown;
    enterDestructor(V->getType());
    if (const auto *Decomposition = dyn_cast<DecompositionDecl>(V))
      for (const BindingDecl *Binding : Decomposition->flat_bindings())
        if (const VarDecl *Holder = Binding->getHoldingVar())
          Work.push_back(Holder->getInit());
  }

  void enterCalls(const Stmt *S) {
    if (const auto *E = dyn_cast<Expr>(S);
        E && E->isPRValue() && !E->getType().isNull())
      enterDestructor(E->getType());
    if (const auto *Call = dyn_cast<CallExpr>(S)) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      Complete &= Callee != nullptr;
      if (Callee && !isa<CUDAKernelCallExpr>(Call))
        enter(Callee);
      if (const auto *Destructor = dyn_cast_or_null<CXXDestructorDecl>(Callee))
        enterDestructor(Destructor->getFunctionObjectParameterType());
    } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
      enter(Construct->getConstructor());
    } else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S)) {
      Work.push_back(Argument->getExpr());
    } else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(S)) {
      Work.push_back(Member->getExpr());
    } else if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(S)) {
      Work.push_back(Opaque->getSourceExpr());
    } else if (const auto *List = dyn_cast<InitListExpr>(S)) {
      Work.push_back(List->getArrayFiller());
    } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declaration->decls())
        if (const auto *V = dyn_cast<VarDecl>(D))
          enterDeclared(V);
    }
  }

  void visit(const Stmt *S) {
    if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
      return;
    // Overloading, a template's argument or a discarded branch can bring in any
    // choice that the user's code makes by target.
    Complete &= isModelled(S) &&
                (Arch.ofUserCode() == Varies::Never || !isChosenByTypes(S));
    if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
      if (const auto *V = dyn_cast<VarDecl>(Name->getDecl());
          V && isStaticShared(V))
        Variables.insert(V);
    } else if (const auto *Asm = dyn_cast<GCCAsmStmt>(S)) {
      // Assembly can declare or name a variable. A library's names none of
      // ours.
      Complete &= isInLibrary(Asm, Context) &&
                  !StringRef(Asm->getAsmString()).contains(".shared");
    }
    enterCalls(S);
    llvm::append_range(Work, S->children());
  }

  const ASTContext &Context;
  const ArchDependence &Arch;
  SmallVector<const Stmt *> Work;
  llvm::SmallPtrSet<const FunctionDecl *, 16> Entered;
  llvm::SmallPtrSet<const CXXRecordDecl *, 8> Destroyed;
  llvm::SmallPtrSet<const VarDecl *, 8> Variables;
  bool Complete = true;
};
} // namespace

std::optional<uint64_t>
launchcheck::mostStaticShared(const FunctionDecl *Kernel,
                              const ArchDependence &Arch) {
  return SharedFinder(Kernel->getASTContext(), Arch).run(Kernel);
}
