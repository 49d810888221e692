//===- Syntax.cpp - Statements, and the variables in them -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixes/Syntax.h"
#include "Source/Accesses.h"
#include "Source/Callees.h"
#include "Source/KnownFunctions.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;
using namespace launchcheck;

/// What Clang makes of "blockIdx.x" is not written, and nor are captures.
static SmallVector<const Stmt *, 4> writtenChildren(const Stmt *S) {
  SmallVector<const Stmt *, 4> Children;
  if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
    for (auto [Capture, Value] :
         llvm::zip(Lambda->captures(), Lambda->capture_inits()))
      if (Value && Lambda->isInitCapture(&Capture))
        Children.push_back(Value);
    Children.push_back(Lambda->getBody());
  } else if (!isa<PseudoObjectExpr>(S)) {
    llvm::append_range(Children, S->children());
  }
  llvm::erase(Children, nullptr);
  return Children;
}

void launchcheck::forEachPart(const Stmt *S,
                              llvm::function_ref<void(const Stmt *)> Visit) {
  if (!S)
    return;
  Visit(S);
  for (const Stmt *Child : writtenChildren(S))
    forEachPart(Child, Visit);
}

bool launchcheck::hasPart(const Stmt *S,
                          llvm::function_ref<bool(const Stmt *)> Holds) {
  bool Found = false;
  forEachPart(S, [&](const Stmt *Part) { Found = Found || Holds(Part); });
  return Found;
}

const Expr *launchcheck::stripped(const Expr *E) {
  for (const Expr *Before = nullptr; E != Before;) {
    Before = E;
    E = E->IgnoreParenCasts()->IgnoreImplicit();
  }
  return E;
}

const VarDecl *launchcheck::asLocal(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(stripped(E));
  const auto *V = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return V && V->hasLocalStorage() && !V->getType()->isReferenceType()
             ? V
             : nullptr;
}

std::optional<int64_t> launchcheck::constantOf(const Expr *E,
                                               const ASTContext &AST) {
  Expr::EvalResult Result;
  return !E->isValueDependent() && E->EvaluateAsInt(Result, AST)
             ? Result.Val.getInt().tryExtValue()
             : std::nullopt;
}

void Syntax::add(const FunctionDecl *F) {
  if (!F || !Added.insert(F).second)
    return;
  add(ownerOfLambda(F));
  // The owner's body has that of a lambda, unless the lambda is generic.
  if (Parents.contains(F->getBody()))
    return;
  forEachPart(F->getBody(), [&](const Stmt *S) {
    for (const Stmt *Child : writtenChildren(S))
      Parents.try_emplace(Child, S);
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      Uses[Name->getDecl()].push_back(Name);
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        if (const auto *V = dyn_cast<VarDecl>(D))
          Declarations[V] = Declaration;
  });
}

bool Syntax::isWithin(const Stmt *S, const Stmt *Outer) const {
  while (S && S != Outer)
    S = parent(S);
  return S;
}

ArrayRef<const DeclRefExpr *> Syntax::usesOf(const VarDecl *V) const {
  auto It = Uses.find(V);
  return It == Uses.end() ? ArrayRef<const DeclRefExpr *>() : It->second;
}

bool Syntax::isOnlyRead(const Expr *Use) const {
  const Stmt *User = parent(Use);
  if (Use->getType().isConstQualified() ||
      isa_and_nonnull<UnaryExprOrTypeTraitExpr>(User) || (User && readBy(User)))
    return true;
  return isa_and_nonnull<ParenExpr, MemberExpr, ImplicitCastExpr,
                         ConditionalOperator>(User) &&
         isOnlyRead(cast<Expr>(User));
}

SmallVector<const DeclRefExpr *, 2> Syntax::writesOf(const VarDecl *V) const {
  return llvm::filter_to_vector<2>(
      usesOf(V), [&](const DeclRefExpr *Use) { return !isOnlyRead(Use); });
}

const Expr *Syntax::definitionOf(const VarDecl *V) const {
  return V && declarationOf(V) && writesOf(V).empty() ? V->getInit() : nullptr;
}

/// The one to the variable or to its field, or null.
const BinaryOperator *Syntax::assignmentTo(const Expr *Use) const {
  if (const auto *Field = dyn_cast_or_null<MemberExpr>(parent(Use)))
    Use = Field;
  const Stmt *User = parent(Use);
  return User && writtenBy(User) == Use ? cast<BinaryOperator>(User) : nullptr;
}

static int axisOf(const Expr *E) {
  const auto *Member = dyn_cast<MemberExpr>(E);
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  return Field && isDim3(Member->getBase()->getType())
             ? int(Field->getFieldIndex())
             : -1;
}

/// The initializer, or the one assignment that follows it before any read.
const Expr *Syntax::definitionOfAxis(const VarDecl *Sizes, int Axis) const {
  const DeclStmt *Declaration = declarationOf(Sizes);
  if (!Declaration)
    return nullptr;
  const Expr *Value = Sizes->getInit();
  bool IsFinal = false;
  for (const DeclRefExpr *Use : usesOf(Sizes)) {
    const BinaryOperator *Write = assignmentTo(Use);
    if (isOnlyRead(Use)) {
      const auto *User = dyn_cast_or_null<Expr>(parent(Use));
      IsFinal |= !User || axisOf(User) < 0 || axisOf(User) == Axis;
    } else if (!Write || axisOf(Write->getLHS()) < 0) {
      return nullptr;
    } else if (axisOf(Write->getLHS()) == Axis) {
      const Stmt *Whole =
          isa<ExprWithCleanups>(parent(Write)) ? parent(Write) : Write;
      if (std::exchange(IsFinal, true) || Write->getOpcode() != BO_Assign ||
          parent(Whole) != parent(Declaration))
        return nullptr;
      Value = Write->getRHS();
    }
  }
  return Value;
}

Derivation Syntax::derive(const Expr *Size, int Axis) const {
  Derivation Found{Size};
  while (true) {
    const Expr *E = Found.Value = stripped(Found.Value), *Next = nullptr;
    if (const auto *Made = dyn_cast<CXXConstructExpr>(E);
        Made && isDim3(E->getType())) {
      Next = Made->getArg(Made->getNumArgs() == 3 ? Axis : 0);
    } else {
      const Expr *Holder = axisOf(E) < 0 ? E : cast<MemberExpr>(E)->getBase();
      const VarDecl *V = asLocal(Holder);
      Axis = axisOf(E) < 0 ? Axis : axisOf(E);
      if (V && !llvm::is_contained(Found.Holders, V))
        Next =
            isDim3(V->getType()) ? definitionOfAxis(V, Axis) : definitionOf(V);
      if (Next) {
        Found.Holders.push_back(V);
        Found.Links.push_back(stripped(Holder));
      }
    }
    if (!Next)
      return Found;
    Found.Value = Next;
  }
}

const BinaryOperator *Syntax::asFloorDivision(const Expr *Size) const {
  // In "ceil(n / 256)" the quotient is whole before it is rounded.
  if (const auto *Call = dyn_cast<CallExpr>(Size);
      Call && standardName(Call->getDirectCallee()) == "ceil" &&
      Call->getType()->isSpecificBuiltinType(BuiltinType::Double))
    Size = Call->getArg(0)->IgnoreParenImpCasts();
  const auto *Division = dyn_cast<BinaryOperator>(Size);
  if (!Division || !Division->getType()->isIntegerType() ||
      Division->getOpcode() != BO_Div)
    return nullptr;
  const auto *Sum =
      dyn_cast<BinaryOperator>(derive(Division->getLHS(), 0).Value);
  return Sum && Sum->isAdditiveOp() ? nullptr : Division;
}

llvm::SmallSetVector<const VarDecl *, 8>
Syntax::sourcesOf(const Expr *E) const {
  llvm::SmallSetVector<const VarDecl *, 8> Sources;
  auto AddNamed = [&](const Stmt *S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      if (const auto *V = dyn_cast<VarDecl>(Name->getDecl()))
        Sources.insert(V);
  };
  forEachPart(E, AddNamed);
  for (size_t Next = 0; Next < Sources.size(); ++Next) {
    const VarDecl *V = Sources[Next];
    if (declarationOf(V))
      forEachPart(V->getInit(), AddNamed);
    for (const DeclRefExpr *Use : writesOf(V))
      forEachPart(assignmentTo(Use), AddNamed);
  }
  return Sources;
}
