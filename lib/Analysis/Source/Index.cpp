//===- Index.cpp - The launches and calls of a file -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/Index.h"
#include "Source/Attributes.h"
#include "Source/Callees.h"
#include "Source/KnownFunctions.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace launchcheck;

static bool maySetClusters(const CallExpr *Call, StringRef Name) {
  unsigned Position = Name != "cuKernelSetAttribute";
  if ((Position &&
       !llvm::is_contained({"cudaFuncSetAttribute", "cuFuncSetAttribute",
                            "cudaKernelSetAttributeForDevice"},
                           Name)) ||
      Call->getNumArgs() <= Position)
    return false;
  // In both APIs: the allowance, the carve-out, and two wishes about clusters.
  constexpr int64_t Harmless[] = {8, 9, 14, 15};
  const Expr *Attribute = Call->getArg(Position);
  Expr::EvalResult Result;
  return Attribute->isValueDependent() ||
         !Attribute->EvaluateAsInt(Result,
                                   Call->getDirectCallee()->getASTContext()) ||
         !llvm::is_contained(Harmless, Result.Val.getInt().getExtValue());
}

/// Such as the Bessel functions, which <cmath> instantiates in every file. They
/// are half of a small file's code, too long to follow, and call none of the
/// program's.
static bool isSpecialMathFunction(const FunctionDecl *F) {
  const TemplateArgumentList *List = F->getTemplateSpecializationArgs();
  const auto *Home = dyn_cast<NamespaceDecl>(F->getDeclContext());
  return List && Home && !F->isInlined() && Home->isInStdNamespace() &&
         llvm::all_of(List->asArray(),
                      [](const TemplateArgument &Each) {
                        return Each.getKind() == TemplateArgument::Type &&
                               Each.getAsType()->isRealFloatingType();
                      }) &&
         isInLibrary(F);
}

namespace {
class Indexer : public DynamicRecursiveASTVisitor {
public:
  explicit Indexer(Index &Out) : Out(Out) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
  }

  /// Only the size of a variable-length array is code that runs.
  bool TraverseTypeLoc(TypeLoc Loc, bool Qualifier) override {
    return !Loc || !Loc.getType()->isVariablyModifiedType() ||
           DynamicRecursiveASTVisitor::TraverseTypeLoc(Loc, Qualifier);
  }
  bool TraverseType(QualType, bool) override { return true; }

  bool TraverseDecl(Decl *D) override {
    if (!D || (D->isTemplated() && !isa<TemplateDecl, FriendDecl>(D)))
      return true;
    Out.NamesSymbols |= (isa<FileScopeAsmDecl>(D) || D->hasAttr<AliasAttr>() ||
                         D->hasAttr<IFuncAttr>()) &&
                        !isInLibrary(D);
    if (const auto *Cleanup = D->getAttr<CleanupAttr>())
      Out.Functions[Cleanup->getFunctionDecl()->getCanonicalDecl()]
          .AddressTaken = true;
    if (const auto *Variable = dyn_cast<VarDecl>(D);
        Variable && Variable->isFileVarDecl() && !isInLibrary(D) &&
        Variable->isThisDeclarationADefinition() &&
        Variable->isExternallyVisible())
      Out.Globals.push_back(Variable);
    auto *F = dyn_cast<FunctionDecl>(D);
    if (!F) {
      llvm::SaveAndRestore InNoFunction(
          Current, isa<ParmVarDecl, FieldDecl>(D) ? nullptr : Current);
      return DynamicRecursiveASTVisitor::TraverseDecl(D);
    }
    // Most of a file is library code that nothing uses.
    if (!F->doesThisDeclarationHaveABody())
      return traverseDefaultArguments(F);
    if ((!F->isUsed() && F->isInlined() &&
         !Out.Users.holds(F->getLocation())) ||
        !cudaName(F).empty() || !Seen.insert(F).second)
      return true;
    if (isSpecialMathFunction(F)) {
      Out.Functions[F->getCanonicalDecl()].Size = UINT16_MAX;
      return true;
    }
    llvm::SaveAndRestore InFunction(
        Current, static_cast<const FunctionDecl *>(F->getCanonicalDecl()));
    llvm::SaveAndRestore Counting(Size, 0U);
    llvm::SaveAndRestore InOwnCode(InDefault, false);
    DynamicRecursiveASTVisitor::TraverseDecl(D);
    Out.Functions[Current].Size = Size;
    return true;
  }

  bool TraverseCXXDefaultArgExpr(CXXDefaultArgExpr *E) override {
    return traverseDefault(E->getExpr());
  }
  bool TraverseCXXDefaultInitExpr(CXXDefaultInitExpr *E) override {
    return traverseDefault(E->getExpr());
  }

  bool VisitStmt(Stmt *S) override {
    ++Size;
    Writes.visit(S, Current);
    if (isa<CompoundStmt, ForStmt, IfStmt, WhileStmt, SwitchCase>(S))
      for (const Stmt *Child : S->children()) {
        const auto *E = dyn_cast_or_null<Expr>(Child);
        const auto *Call = E && !E->getType()->isBooleanType()
                               ? dyn_cast<CallExpr>(E->IgnoreImplicit())
                               : nullptr;
        if (Call && (isa<CUDAKernelCallExpr>(Call)
                         ? isa<CompoundStmt>(S)
                         : !cudaName(Call->getDirectCallee()).empty()))
          Discarded.insert(Call);
      }
    return true;
  }

  bool VisitCallExpr(CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    StringRef Name = cudaName(Callee);
    if (Callee)
      CalleeName = Call->getCallee()->IgnoreParenImpCasts();
    if (std::optional<LaunchSite> Site = LaunchSite::classify(Call, Name)) {
      Site->Within = InDefault ? nullptr : Current;
      Site->InLibrary = !Out.Users.holds(Call->getBeginLoc());
      Site->ResultIsUsed =
          Site->Form != LaunchForm::Chevrons && !Discarded.contains(Call);
      Site->IsStatement =
          Site->Form == LaunchForm::Chevrons && Discarded.contains(Call);
      Out.Sites.insert({Call, *Site});
      markRelevant();
    } else if (Callee) {
      addCall(Callee, Call);
      Out.SetsClusters |= maySetClusters(Call, Name);
    }
    return true;
  }

  bool VisitCXXConstructExpr(CXXConstructExpr *Construct) override {
    addCall(Construct->getConstructor(), Construct);

    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *E) override {
    return visitName(E, E->getDecl());
  }
  bool VisitMemberExpr(MemberExpr *E) override {
    return visitName(E, E->getMemberDecl());
  }

private:
  /// The code is the current function's, and that of its other users too.
  bool traverseDefault(Expr *E) {
    llvm::SaveAndRestore Entered(InDefault, true);
    return TraverseStmt(E);
  }

  /// Any file that has the declaration may run them.
  bool traverseDefaultArguments(FunctionDecl *F) {
    if (ArrayRef<ParmVarDecl *> Parameters = F->parameters();
        !Parameters.empty() && Parameters.back()->hasDefaultArg() &&
        !isInLibrary(F))
      for (ParmVarDecl *Parameter : Parameters)
        TraverseDecl(Parameter);
    return true;
  }

  void markRelevant() {
    if (Current)
      Out.Functions[Current].Relevant = Out.Functions[Current].UsesKernel =
          true;
  }

  void addCall(const FunctionDecl *Callee, const Expr *Call) {
    FunctionInfo &Info = Out.Functions[Callee->getCanonicalDecl()];
    Info.Calls.emplace_back(Call, Current);
    Info.NamedByGlobal |= !Current;
  }

  bool visitName(const Expr *E, const ValueDecl *D) {
    const auto *F = dyn_cast<FunctionDecl>(D);
    if (!F)
      return true;
    if (E == CalleeName) {
      // A lambda that becomes a function pointer is called from a hidden thunk.
      if (const auto *Conversion = dyn_cast<CXXConversionDecl>(F);
          Conversion && Conversion->getParent()->isLambda())
        Converted.insert(Conversion->getParent());
      return true;
    }
    FunctionInfo &Info = Out.Functions[F->getCanonicalDecl()];
    Info.AddressTaken = true;
    Info.NamedByGlobal |= !Current;
    Info.Namers.push_back(Current);
    if (F->hasAttr<CUDAGlobalAttr>())
      markRelevant();
    return true;
  }

  Index &Out;
  WriteFinder Writes{Out.Writes};
  const FunctionDecl *Current = nullptr;
  const Expr *CalleeName = nullptr;
  unsigned Size = 0;
  bool InDefault = false;
  llvm::DenseSet<const Decl *> Seen;
  llvm::DenseSet<const Expr *> Discarded;

public:
  llvm::DenseSet<const DeclContext *> Converted;
};
} // namespace

Index::Index(ASTContext &Context, Frameworks Libraries)
    : Users(Context.getSourceManager(), std::move(Libraries)) {
  Indexer Walker(*this);
  Walker.TraverseDecl(Context.getTranslationUnitDecl());

  std::vector<const FunctionDecl *> Work;
  for (auto &[F, Info] : Functions) {
    Info.AddressTaken |= Walker.Converted.contains(F->getDeclContext());
    if (Info.Relevant)
      Work.push_back(F);
  }
  while (!Work.empty()) {
    SmallVector<const FunctionDecl *> Callers(
        ArrayRef(info(Work.back()).Namers));
    llvm::append_range(Callers,
                       llvm::make_second_range(info(Work.back()).Calls));
    // Only its owner knows what a lambda captures.
    if (const FunctionDecl *Owner = ownerOfLambda(Work.back()))
      Callers.push_back(Owner->getCanonicalDecl());
    Work.pop_back();
    for (const FunctionDecl *Caller : Callers)
      if (Caller && !std::exchange(Functions[Caller].Relevant, true))
        Work.push_back(Caller);
  }
}

const FunctionInfo &Index::info(const FunctionDecl *F) const {
  static const FunctionInfo None;
  const auto *It = Functions.find(F->getCanonicalDecl());
  return It == Functions.end() ? None : It->second;
}

bool Index::isClosed(const FunctionDecl *F) const {
  const FunctionInfo &Info = info(F);
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  // These are also called where no expression says so.
  if ((Method && (Method->isVirtual() ||
                  isa<CXXConstructorDecl, CXXDestructorDecl>(Method))) ||
      F->getDeclName().isAnyOperatorNewOrDelete())
    return false;
  return !F->getMostRecentDecl()->isExternallyVisible() && !Info.AddressTaken &&
         !Info.NamedByGlobal && !NamesSymbols &&
         effectOfAttributes(F) == AttributeEffect::None;
}
