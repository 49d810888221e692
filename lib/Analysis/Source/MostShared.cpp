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
#include "Source/ReachedCode.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;
using namespace launchcheck;

/// Whether \p S runs no code but that of its children, its destructor, and what
/// ReachedCode finds.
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
class SharedFinder : ReachedCode {
public:
  SharedFinder(const ASTContext &Context, const ArchDependence &Arch)
      : Context(Context), Arch(Arch) {}

  std::optional<uint64_t> run(const FunctionDecl *Kernel) {
    bool IsWhole = walk(Kernel);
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
    return Complete && IsWhole ? std::optional(Bytes) : std::nullopt;
  }

private:
  void miss(const FunctionDecl *F) override {
    Complete &= F && (F->isTrivial() || F->getBuiltinID() ||
                      (!isa<CXXMethodDecl>(F) && isInToolkit(F)));
  }

  void enter(const FunctionDecl *F) override {
    // CUDA's own C functions vary by target, and have no shared variables.
    Complete &=
        isDeviceCode(F) && !F->isWeak() &&
        (Arch.of(F->getSourceRange()) == Varies::Never ||
         (F->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
          isInToolkit(F)));
  }

  void declare(const VarDecl *V) override {
    Complete &= effectOfAttributes(V) != AttributeEffect::Unknown;
  }

  bool visit(const Stmt *S, const FunctionDecl *) override {
    if (!Complete)
      return false;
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
    return Complete;
  }

  const ASTContext &Context;
  const ArchDependence &Arch;
  llvm::SmallPtrSet<const VarDecl *, 8> Variables;
  bool Complete = true;
};
} // namespace

std::optional<uint64_t>
launchcheck::mostStaticShared(const FunctionDecl *Kernel,
                              const ArchDependence &Arch) {
  return SharedFinder(Kernel->getASTContext(), Arch).run(Kernel);
}
