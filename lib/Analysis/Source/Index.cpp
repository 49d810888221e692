//===- Index.cpp - The launches and calls of a file -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/Index.h"
#include "Source/Attributes.h"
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

/// The expression that \p Part is a field or element of, or \p Part itself.
static const Expr *wholeOf(const Expr *Part) {
  Part = Part->IgnoreParens();
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Part);
      Cast && Cast->getCastKind() != CK_LValueToRValue)
    return wholeOf(Cast->getSubExpr());
  if (const auto *Member = dyn_cast<MemberExpr>(Part))
    return wholeOf(Member->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Part))
    return wholeOf(Element->getBase());
  return Part;
}

static const VarDecl *asMutableGlobal(const Decl *D) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(D);
  return Variable && Variable->hasGlobalStorage() &&
                 !Variable->getType().isConstQualified()
             ? Variable->getCanonicalDecl()
             : nullptr;
}

static bool comesFromOutside(const Expr *Value) {
  Value = Value->IgnoreParenCasts();
  if (const Expr *Whole = wholeOf(Value); Whole != Value)
    return comesFromOutside(Whole);
  if (const auto *Name = dyn_cast<DeclRefExpr>(Value))
    return isa<ParmVarDecl>(Name->getDecl());
  const auto *Call = dyn_cast<CallExpr>(Value);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && (!Callee->hasBody() || convertsInput(Callee));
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
    if (!F->doesThisDeclarationHaveABody() ||
        (!F->isUsed() && F->isInlined() && isInLibrary(F)) ||
        !cudaName(F).empty() || !Seen.insert(F).second)
      return true;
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
      if (Callee->getOverloadedOperator() == OO_GreaterGreater ||
          (!Callee->hasBody() && !Callee->isInStdNamespace()))
        addHandedGlobals(Call);
      // The symbol is passed as a reference to const.
      if (Name.contains("Symbol") && Call->getNumArgs())
        addWrite(Call->getArg(0), Call);
      Out.SetsClusters |= maySetClusters(Call, Name);
    }
    return true;
  }

  bool VisitCXXConstructExpr(CXXConstructExpr *Construct) override {
    addCall(Construct->getConstructor(), Construct);

    return true;
  }

  bool VisitImplicitCastExpr(ImplicitCastExpr *Cast) override {
    if (Cast->getCastKind() == CK_LValueToRValue ||
        (Cast->isGLValue() && Cast->getType().isConstQualified()))
      ExplainedName = wholeOf(Cast->getSubExpr());
    return true;
  }

  bool VisitBinaryOperator(BinaryOperator *E) override {
    if (E->isAssignmentOp())
      addWrite(E->getLHS(), E->getOpcode() == BO_Assign ? E->getRHS() : E);
    return true;
  }

  bool VisitUnaryOperator(UnaryOperator *E) override {
    if (E->isIncrementDecrementOp())
      addWrite(E->getSubExpr(), E);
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

  void addWrite(const Expr *Target, const Expr *Value) {
    const auto *Name = dyn_cast<DeclRefExpr>(wholeOf(Target));
    const VarDecl *Global = Name ? asMutableGlobal(Name->getDecl()) : nullptr;
    if (!Global || Value->isInstantiationDependent())
      return;
    ExplainedName = Name;
    constexpr unsigned MostConstants = 16;
    GlobalWrites &Writes = Out.Writes[Global];
    if (Expr::EvalResult Result;
        Name == Target->IgnoreParens() &&
        Writes.Constants.size() < MostConstants &&
        Value->EvaluateAsInt(Result, Global->getASTContext()))
      Writes.Constants.insert(
          Result.Val.getInt().extOrTrunc(64).getZExtValue());
    else if (comesFromOutside(Value))
      Writes.FromOutside = true;
    else
      addUnknownWrite(Global, Target->getType());
  }

  void addUnknownWrite(const VarDecl *Global, QualType Type) {
    GlobalWrites &Writes = Out.Writes[Global];
    // A flag or a pointer is only ever tested, and either outcome is likely.
    (Type->isBooleanType() || Type->isPointerType() ? Writes.FromOutside
                                                    : Writes.Computed) = true;
  }

  /// Notes the globals that code in another file gets to write.
  void addHandedGlobals(const CallExpr *Call) {
    for (const Expr *Argument : Call->arguments()) {
      const auto *Address = dyn_cast<UnaryOperator>(Argument->IgnoreCasts());
      bool IsPointer = Address && Address->getOpcode() == UO_AddrOf;
      const auto *Name = dyn_cast<DeclRefExpr>(
          wholeOf(IsPointer ? Address->getSubExpr() : Argument));
      if (const VarDecl *Global =
              Name ? asMutableGlobal(Name->getDecl()) : nullptr;
          Global && !Argument->getType().isConstQualified())
        Out.Writes[Global].FromOutside = true;
    }
  }

  bool visitName(const Expr *E, const ValueDecl *D) {
    if (const VarDecl *Global = asMutableGlobal(D);
        Global && E != ExplainedName)
      addUnknownWrite(Global, Global->getType());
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
    Namers[F->getCanonicalDecl()].push_back(Current);
    if (F->hasAttr<CUDAGlobalAttr>())
      markRelevant();
    return true;
  }

  Index &Out;
  const FunctionDecl *Current = nullptr;
  const Expr *CalleeName = nullptr;
  /// The name within the last read or write, which is visited next.
  const Expr *ExplainedName = nullptr;
  unsigned Size = 0;
  bool InDefault = false;
  llvm::DenseSet<const Decl *> Seen;
  llvm::DenseSet<const Expr *> Discarded;

public:
  llvm::DenseSet<const DeclContext *> Converted;
  /// The functions that take each function's address.
  llvm::DenseMap<const FunctionDecl *, SmallVector<const FunctionDecl *, 1>>
      Namers;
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
        Walker.Namers.lookup(Work.back()));
    llvm::append_range(Callers,
                       llvm::make_second_range(info(Work.back()).Calls));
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
