//===- GlobalWrites.cpp - What a file stores in its globals ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/GlobalWrites.h"
#include "Source/KnownFunctions.h"

using namespace clang;
using namespace launchcheck;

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

static bool namesParameter(const Stmt *S, unsigned Position) {
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(S);
  if (const auto *Parameter =
          Name ? dyn_cast<ParmVarDecl>(Name->getDecl()) : nullptr)
    return Parameter->getFunctionScopeIndex() == Position;
  return S && llvm::any_of(S->children(), [&](const Stmt *Child) {
           return namesParameter(Child, Position);
         });
}

static const BinaryOperator *asAssignment(const Stmt *S) {
  const auto *E = dyn_cast<Expr>(S);
  const auto *Assignment =
      E ? dyn_cast<BinaryOperator>(E->IgnoreImplicit()) : nullptr;
  return Assignment && Assignment->getOpcode() == BO_Assign ? Assignment
                                                            : nullptr;
}

/// An option makes one assignment, and the program goes on alike without it.
void WriteFinder::findOption(const IfStmt *If) {
  const auto *Block = dyn_cast<CompoundStmt>(If->getThen());
  const BinaryOperator *Assignment = asAssignment(
      Block && Block->size() == 1 ? Block->body_front() : If->getThen());
  bool ReadsWords = namesParameter(If->getCond(), 1),
       OnlyCounts = !ReadsWords && namesParameter(If->getCond(), 0);
  if (!Assignment || (If->getElse() && !isa<IfStmt>(If->getElse())))
    MayRequireArguments |= OnlyCounts;
  else if (ReadsWords || (OnlyCounts && !MayRequireArguments))
    SetByOption.insert(Assignment->getLHS());
}

void WriteFinder::addWrite(const Expr *Target, const Expr *Value) {
  const auto *Name = dyn_cast<DeclRefExpr>(wholeOf(Target));
  const VarDecl *Global = Name ? asMutableGlobal(Name->getDecl()) : nullptr;
  if (!Global || Value->isInstantiationDependent())
    return;
  ExplainedName = Name;
  constexpr unsigned MostConstants = 16;
  GlobalWrites &Writes = Out[Global];
  Writes.AreOptional &= SetByOption.contains(Target);
  if (Expr::EvalResult Result;
      Name == Target->IgnoreParens() &&
      Writes.Constants.size() < MostConstants &&
      Value->EvaluateAsInt(Result, Global->getASTContext())) {
    uint64_t Constant = Result.Val.getInt().extOrTrunc(64).getZExtValue();
    if (!llvm::is_contained(Writes.Constants, Constant))
      Writes.Constants.push_back(Constant);
  } else if (comesFromOutside(Value)) {
    Writes.FromOutside = true;
  } else {
    addUnknownWrite(Global, Target->getType());
  }
}

void WriteFinder::addUnknownWrite(const VarDecl *Global, QualType Type) {
  GlobalWrites &Writes = Out[Global];
  // A flag or a pointer is only ever tested, and either outcome is likely.
  (Type->isBooleanType() || Type->isPointerType() ? Writes.FromOutside
                                                  : Writes.Computed) = true;
}

/// Notes the globals that code in another file gets to write.
void WriteFinder::visitCall(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee)
    return;
  bool MayWrite = Callee->getOverloadedOperator() == OO_GreaterGreater ||
                  (!Callee->hasBody() && !Callee->isInStdNamespace());
  // A symbol is passed as a reference to const.
  bool TakesSymbol = cudaName(Callee).contains("Symbol");
  for (const Expr *Argument : Call->arguments()) {
    if (TakesSymbol && Argument->isGLValue())
      addWrite(Argument, Call);
    if (!MayWrite || Argument->getType().isConstQualified())
      continue;
    const auto *Address = dyn_cast<UnaryOperator>(Argument->IgnoreCasts());
    bool IsPointer = Address && Address->getOpcode() == UO_AddrOf;
    const auto *Name = dyn_cast<DeclRefExpr>(
        wholeOf(IsPointer ? Address->getSubExpr() : Argument));
    if (const VarDecl *Global =
            Name ? asMutableGlobal(Name->getDecl()) : nullptr) {
      Out[Global].FromOutside = true;
      Out[Global].FromDevice |= llvm::is_contained(
          {"cudaDeviceGetAttribute", "cuDeviceGetAttribute"}, cudaName(Callee));
      Out[Global].AreOptional = false;
    }
  }
}

void WriteFinder::visit(const Stmt *S, const FunctionDecl *Within) {
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S)) {
    if (Cast->getCastKind() == CK_LValueToRValue ||
        (Cast->isGLValue() && Cast->getType().isConstQualified()))
      ExplainedName = wholeOf(Cast->getSubExpr());
  } else if (isa<DeclRefExpr, MemberExpr>(S)) {
    const Decl *Named = isa<MemberExpr>(S)
                            ? cast<MemberExpr>(S)->getMemberDecl()
                            : cast<DeclRefExpr>(S)->getDecl();
    if (const VarDecl *Global = asMutableGlobal(Named);
        Global && S != ExplainedName) {
      addUnknownWrite(Global, Global->getType());
      Out[Global].AreOptional = false;
    }
  } else if (const auto *Both = dyn_cast<BinaryOperator>(S)) {
    if (Both->isAssignmentOp())
      addWrite(Both->getLHS(), asAssignment(Both) ? Both->getRHS() : Both);
  } else if (const auto *Step = dyn_cast<UnaryOperator>(S)) {
    if (Step->isIncrementDecrementOp())
      addWrite(Step->getSubExpr(), Step);
  } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
    visitCall(Call);
  } else if (isa<IfStmt>(S) && Within && Within->isMain()) {
    findOption(cast<IfStmt>(S));
  }
}
