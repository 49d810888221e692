//===- KernelFacts.cpp - What the source says of a kernel -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KernelFacts.h"
#include "launchcheck/Rules/Wording.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;
using namespace launchcheck;

static std::optional<uint32_t> valueOf(const Expr *E,
                                       const ASTContext &Context) {
  std::optional<llvm::APSInt> Value = E && !E->isValueDependent()
                                          ? E->getIntegerConstantExpr(Context)
                                          : std::nullopt;
  return Value && Value->isStrictlyPositive()
             ? std::optional<uint32_t>(Value->getLimitedValue(UINT32_MAX))
             : std::nullopt;
}

/// The variable that an lvalue or pointer is part of. \p Indexed is set if the
/// part is chosen at run time.
static const VarDecl *baseVariable(const Expr *E, const ASTContext &Context,
                                   bool &Indexed) {
  while (true) {
    E = E->IgnoreParenCasts();
    if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
      Indexed |= Subscript->getIdx()->isValueDependent() ||
                 !Subscript->getIdx()->isEvaluatable(Context);
      E = Subscript->getBase();
    } else if (const auto *Member = dyn_cast<MemberExpr>(E)) {
      E = Member->getBase();
    } else if (const auto *Unary = dyn_cast<UnaryOperator>(E);
               Unary && (Unary->getOpcode() == UO_Deref ||
                         Unary->getOpcode() == UO_AddrOf)) {
      E = Unary->getSubExpr();
    } else if (const auto *Sum = dyn_cast<BinaryOperator>(E);
               Sum && Sum->isAdditiveOp()) {
      E = Sum->getLHS();
    } else {
      const auto *Name = dyn_cast<DeclRefExpr>(E);
      return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    }
  }
}

static bool isDynamicShared(const VarDecl *V) {
  return V->hasAttr<CUDASharedAttr>() && V->hasExternalStorage();
}

/// The lvalue that \p S reads, or null.
static const Expr *readBy(const Stmt *S) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
  return Cast && Cast->getCastKind() == CK_LValueToRValue ? Cast->getSubExpr()
                                                          : nullptr;
}

static const Expr *writtenBy(const Stmt *S) {
  const auto *Assignment = dyn_cast<BinaryOperator>(S);
  return Assignment && Assignment->isAssignmentOp() ? Assignment->getLHS()
                                                    : nullptr;
}

namespace {
/// Looks for an access to dynamic shared memory in the code that every thread
/// runs: from the start of the kernel, outside branches, until one may leave.
class AccessFinder {
public:
  explicit AccessFinder(const ASTContext &Context) : Context(Context) {}

  void visit(const Stmt *S, bool Certain, unsigned Depth = 0) {
    if (!S || Found || MayHaveLeft ||
        isa<UnaryExprOrTypeTraitExpr, LambdaExpr>(S))
      return;
    MayHaveLeft = Depth > 256 || isa<GotoStmt, AsmStmt>(S);
    const Expr *Target = readBy(S) ? readBy(S) : writtenBy(S);
    bool Indexed = false;
    if (const VarDecl *V =
            Target ? baseVariable(Target, Context, Indexed) : nullptr) {
      if (isa<DeclRefExpr>(Target->IgnoreParens()) && writtenBy(S))
        Pointers.erase(V);
      else if (Certain && !isa<DeclRefExpr>(Target->IgnoreParens()) &&
               (isDynamicShared(V) || Pointers.contains(V)))
        Found = Target;
    }
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        if (const auto *V = dyn_cast<VarDecl>(D);
            V && V->getType()->isPointerType() && V->getInit())
          if (const VarDecl *Base =
                  baseVariable(V->getInit(), Context, Indexed);
              Base && (isDynamicShared(Base) || Pointers.contains(Base)))
            Pointers.insert(V);
    const auto *Logical = dyn_cast<BinaryOperator>(S);
    bool Branches = (!isa<Expr, CompoundStmt, DeclStmt>(S)) ||
                    isa<AbstractConditionalOperator>(S) ||
                    (Logical && Logical->isLogicalOp());
    for (const Stmt *Child : S->children())
      visit(Child, Certain && !Branches, Depth + 1);
    MayHaveLeft |= isa<ReturnStmt>(S);
  }

  const Expr *Found = nullptr;

private:
  const ASTContext &Context;
  llvm::SmallPtrSet<const VarDecl *, 4> Pointers;
  bool MayHaveLeft = false;
};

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
    bool IsLibrary =
        F->getBuiltinID() ||
        Context.getSourceManager().isInSystemHeader(F->getLocation());
    if (!F->hasBody(Definition) || (Method && Method->isVirtual())) {
      Complete &= F->isTrivial() || (IsLibrary && !Method);
      return;
    }
    if (!Entered.insert(Definition).second)
      return;
    // CUDA's own C functions vary by target, and have no shared variables.
    Complete &= Arch.of(Definition->getSourceRange()) == Varies::Never ||
                (IsLibrary &&
                 F->getDeclContext()->getRedeclContext()->isTranslationUnit());
    Work.emplace_back(Definition->getBody(), Live);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        Work.emplace_back(Initializer->getInit(), Live);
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
    } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      Complete &= Callee != nullptr;
      if (Callee && !isa<CUDAKernelCallExpr>(Call))
        enter(Callee, Live);
      HasBarrier |= Callee && Callee->getIdentifier() &&
                    Callee->getName() == "__syncthreads";
    } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
      enter(Construct->getConstructor(), Live);
      if (const CXXDestructorDecl *Destructor =
              Construct->getConstructor()->getParent()->getDestructor())
        enter(Destructor, Live);
    } else if (const auto *Asm = dyn_cast<GCCAsmStmt>(S)) {
      Complete &= !StringRef(Asm->getAsmString()).contains(".shared ");
    }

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
  SmallVector<std::pair<const Stmt *, bool>>
      Work; ///< With false in code that the compiler may drop.
  llvm::SmallPtrSet<const FunctionDecl *, 16> Entered;
  llvm::MapVector<const VarDecl *, Uses> Variables;
  bool Complete = true;
  bool HasBarrier = false;
};
} // namespace

KernelFacts launchcheck::readKernelAttributes(const FunctionDecl *Kernel,
                                              const ArchDependence &Arch) {
  const ASTContext &Context = Kernel->getASTContext();
  KernelFacts Facts;
  Facts.IsDefined = Kernel->hasBody(Facts.Decl);
  if (!Facts.IsDefined)
    Facts.Decl = Kernel->getMostRecentDecl();
  auto Read = [&](const Expr *E) {
    if (E) {
      // Libraries choose their bounds by target, through layers of templates.
      bool InLibrary =
          Context.getSourceManager().isInSystemHeader(Kernel->getLocation());
      bool IsPlain = isa<IntegerLiteral, SubstNonTypeTemplateParmExpr>(
                         E->IgnoreParenImpCasts()) ||
                     isa<SubstNonTypeTemplateParmExpr>(E->IgnoreImpCasts());
      Facts.Attributes = std::max(Facts.Attributes, InLibrary && !IsPlain
                                                        ? Varies::BetweenTargets
                                                        : Arch.ofValue(E));
    }
    return valueOf(E, Context);
  };
  if (const auto *Bounds = Facts.Decl->getAttr<CUDALaunchBoundsAttr>())
    Facts.LaunchBound = Read(Bounds->getMaxThreads());
  if (const auto *Dims = Facts.Decl->getAttr<CUDAClusterDimsAttr>())
    if (std::optional<uint32_t> X = Read(Dims->getX()))
      Facts.Cluster = Extent{*X, Read(Dims->getY()).value_or(1),
                             Read(Dims->getZ()).value_or(1)};
  const FunctionDecl *Pattern = Kernel->getTemplateInstantiationPattern();
  for (const FunctionDecl *Declaration :
       (Pattern ? Pattern : Kernel)->redecls())
    Facts.Attributes = std::max(Facts.Attributes, Arch.ofHeader(Declaration));

  if (Facts.IsDefined) {
    AccessFinder Finder(Context);
    Finder.visit(Facts.Decl->getBody(), /*Certain=*/true);
    if (Finder.Found && Arch.of({Facts.Decl->getBeginLoc(),
                                 Finder.Found->getEndLoc()}) == Varies::Never)
      Facts.DynamicSharedAccess = Finder.Found;
  }
  return Facts;
}

void launchcheck::measureStaticShared(KernelFacts &Facts,
                                      const ArchDependence &Arch) {
  if (Facts.IsDefined)
    SharedFinder(Facts.Decl->getASTContext(), Arch).run(Facts);
}

std::string launchcheck::kernelName(const FunctionDecl *Kernel) {
  std::string Name;
  llvm::raw_string_ostream Stream(Name);
  Kernel->getNameForDiagnostic(
      Stream, Kernel->getASTContext().getPrintingPolicy(), /*Qualified=*/false);
  return shortenName(Name + "()");
}

std::string launchcheck::kernelSymbol(const FunctionDecl *Kernel) {
  std::unique_ptr<MangleContext> Mangler(
      Kernel->getASTContext().createMangleContext());
  if (!Mangler->shouldMangleDeclName(Kernel))
    return Kernel->getNameAsString();
  std::string Symbol;
  llvm::raw_string_ostream Stream(Symbol);
  Mangler->mangleName(GlobalDecl(Kernel, KernelReferenceKind::Kernel), Stream);
  return Symbol;
}
