//===- Effects.cpp - What running code again would change -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixes/Effects.h"
#include "Fixes/Syntax.h"
#include "Source/Accesses.h"
#include "Source/Callees.h"
#include "launchcheck/Rules/Text.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace launchcheck;

/// What libraries call the functions that only tell of an object. Their bodies
/// are out of sight, or count references and check arguments.
static bool isGetter(const FunctionDecl *F) {
  StringRef Name = F->getIdentifier() ? F->getName() : "";
  if (const auto *Method = dyn_cast<CXXMethodDecl>(F);
      Method && Method->isInstance() && !Name.empty())
    return Name.ends_with("data_ptr") || Name.contains("accessor") ||
           isOneOf(Name, "begin contiguous data defined device dim "
                         "element_size get_device has_value index "
                         "ndimension numel size sizes stream stride strides "
                         "value") ||
           (isOneOf(Name, "at get") && Method->isConst());
  return Name.starts_with("getCurrentCUDA") || Name == "raw_pointer_cast" ||
         (isa<CXXConversionDecl>(F) && F->getReturnType()->isPointerType());
}

/// The object that an lvalue is a member or an element of.
static const Expr *wholeObject(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && !Member->isArrow())
    return wholeObject(Member->getBase());
  const auto *Element = dyn_cast<ArraySubscriptExpr>(E);
  return Element && Element->getBase()
                        ->IgnoreParenImpCasts()
                        ->getType()
                        ->isArrayType()
             ? wholeObject(Element->getBase())
             : E;
}

static bool isBehindPointer(const Expr *E) {
  E = wholeObject(E);
  const auto *Unary = dyn_cast<UnaryOperator>(E);
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return isa<ArraySubscriptExpr>(E) ||
         (Unary && Unary->getOpcode() == UO_Deref &&
          !isa<CXXThisExpr>(Unary->getSubExpr())) ||
         (Name && Name->getDecl()->hasAttr<CUDADeviceAttr>() &&
          !Name->getType().isConstQualified());
}

namespace {
class EffectFinder {
public:
  EffectFinder(const UserCode &Users, const Stmt *Except)
      : Users(Users), Except(Except) {}

  void visit(const Stmt *S) {
    if (!S || S == Except || Found.Acts ||
        isa<UnaryExprOrTypeTraitExpr, PseudoObjectExpr>(S))
      return;
    examine(S);
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      for (const Expr *Capture : Lambda->capture_inits())
        visit(Capture);
    else
      for (const Stmt *Child : S->children())
        visit(Child);
  }

  Effects Found;

private:
  void examine(const Stmt *S) {
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    if (const Expr *Target = Unary && Unary->isIncrementDecrementOp()
                                 ? Unary->getSubExpr()
                                 : writtenBy(S)) {
      write(Target);
    } else if (const Expr *Source = readBy(S)) {
      Found.Acts |= Source->getType().isVolatileQualified();
      Found.Loads |= isBehindPointer(Source);
    } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declaration->decls())
        if (const auto *V = dyn_cast<VarDecl>(D))
          declare(V);
    } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
      call(Call);
    } else if (const auto *Made = dyn_cast<CXXConstructExpr>(S)) {
      construct(Made);
    } else if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(S)) {
      const CXXDestructorDecl *End = Temporary->getTemporary()->getDestructor();
      Found.Acts |= End && Users.holds(End->getLocation());
    } else if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S)) {
      visit(Default->getExpr());
    } else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(S)) {
      visit(Member->getExpr());
    } else {
      Found.Acts |= isa<AsmStmt, AtomicExpr, CXXNewExpr, CXXDeleteExpr,
                        CXXThrowExpr, RecoveryExpr, StmtExpr, VAArgExpr>(S);
    }
  }

  void declare(const VarDecl *V) {
    Found.Acts |= V->getType().isDestructedType() != QualType::DK_none;
    if (V->hasLocalStorage() && !V->getType()->isReferenceType())
      Own.insert(V);
  }

  void write(const Expr *Target) {
    Target = wholeObject(Target);
    const auto *Field = dyn_cast<MemberExpr>(Target);
    if (!Field || !IsConstructing || !isa<CXXThisExpr>(Field->getBase()))
      Found.Acts |= !Own.contains(asLocal(Target));
  }

  void construct(const CXXConstructExpr *Made) {
    const CXXConstructorDecl *Constructor = Made->getConstructor();
    if (Constructor->isCopyOrMoveConstructor())
      Found.Loads |= isBehindPointer(Made->getArg(0));
    if (Constructor->isTrivial())
      return;
    if (Users.holds(Constructor->getLocation()))
      enter(Constructor);
    // A move empties its source.
    Found.Acts |=
        Constructor->isMoveConstructor() &&
        !isa<MaterializeTemporaryExpr>(Made->getArg(0)->IgnoreImpCasts());
  }

  void call(const CallExpr *Call) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (Callee && !Users.holds(Callee->getLocation()) &&
        (isGetter(Callee) || Callee->hasAttr<ConstAttr>() ||
         Callee->hasAttr<PureAttr>() || Callee->isConstexpr()) &&
        llvm::none_of(
            Callee->parameters(),
            [](const ParmVarDecl *Each) {
              return Each->getType()->isLValueReferenceType() &&
                     !Each->getType()->getPointeeType().isConstQualified();
            }) &&
        !(Callee->isOverloadedOperator() &&
          Callee->getOverloadedOperator() != OO_Subscript))
      return;
    if (!Callee || isDispatched(Call, Callee))
      Found.Acts = true;
    else
      enter(Callee);
  }

  void enter(const FunctionDecl *F) {
    const FunctionDecl *Definition = F->getDefinition();
    if (!Definition || !Definition->getBody() || F->isTrivial()) {
      Found.Acts |= !F->hasAttr<ConstAttr>();
      return;
    }
    if (!Entered.insert(Definition).second)
      return;
    for (const ParmVarDecl *Parameter : Definition->parameters())
      if (!Parameter->getType()->isReferenceType())
        Own.insert(Parameter);
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition);
    llvm::SaveAndRestore Within(IsConstructing, Constructor != nullptr);
    if (Constructor)
      for (const CXXCtorInitializer *Each : Constructor->inits())
        visit(Each->getInit());
    visit(Definition->getBody());
  }

  const UserCode &Users;
  const Stmt *Except;
  llvm::DenseSet<const VarDecl *> Own;
  llvm::DenseSet<const FunctionDecl *> Entered;
  bool IsConstructing = false;
};
} // namespace

Effects launchcheck::effectsOf(const Stmt *S, const UserCode &Users,
                               const Stmt *Except) {
  EffectFinder Finder(Users, Except);
  Finder.visit(S);
  return Finder.Found;
}
