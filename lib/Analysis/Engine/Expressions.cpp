//===- Expressions.cpp - Evaluating expressions ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Expressions.h"
#include "Engine/Calls.h"
#include "Engine/Initializers.h"
#include "Engine/Machine.h"
#include "Engine/Statements.h"

using namespace clang;
using namespace launchcheck;

/// Whether \p E evaluates each of its children once, and then goes on.
static bool isStrict(const Expr *E) {
  return isa<ArraySubscriptExpr, AtomicExpr, BinaryOperator, CallExpr,
             CXXDeleteExpr, CXXNewExpr, CXXParenListInitExpr, CXXThrowExpr,
             InitListExpr, VAArgExpr>(E);
}

/// Whether \p E may run the program's own code, beyond that of its children.
static bool mayCallUnseen(const Expr *E) {
  if (const auto *New = dyn_cast<CXXNewExpr>(E))
    return !New->getOperatorNew() || (New->getOperatorNew()->isDefined() &&
                                      !isInLibrary(New->getOperatorNew()));
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(E))
    return !Delete->getDestroyedType()->isScalarType();
  return isa<CallExpr>(E) || !isStrict(E);
}

/// Of an expression that is not strict, no finding may take it that a child is
/// evaluated, or that a child which may leave does not.
const Term *launchcheck::evaluateOther(Machine &M, const Expr *E) {
  // In a default argument, __builtin_LINE() is that of the call.
  if (Expr::EvalResult Result;
      E->isPRValue() && !isa<SourceLocExpr>(E) &&
      M.typeOf(E) != AggregateType &&
      E->EvaluateAsRValue(Result, M.AST, M.InConstant) &&
      !Result.HasSideEffects && !Result.Val.isLValue())
    return fromConstant(M, Result.Val, E->getType());
  if (isa<CoroutineSuspendExpr, BlockExpr>(E))
    M.giveUp();
  auto Consume = [&](const Stmt *Child) {
    const auto *Operand = dyn_cast_or_null<Expr>(Child);
    if (!Operand)
      return Child ? M.giveUp() : void();
    if (isStrict(E))
      return M.escape(evaluate(M, Operand));
    State Entry = M.S;
    size_t LogStart = M.Store.log().size(), Before = M.departures() + M.jumps();
    M.assume(M.Terms.lost(BoolType), true);
    M.escape(evaluate(M, Operand));
    M.S = M.Store.forgetWrites(Entry, LogStart);
    if (M.departures() + M.jumps() != Before)
      M.assumeUnknownCondition();
  };
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(E))
    Consume(Opaque->getSourceExpr());
  llvm::for_each(E->children(), Consume);
  M.forgetOutside();
  if (mayCallUnseen(E))
    M.invalidateAll();
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(E))
    Destructors::runNow(M, Delete->getDestroyedType(), /*MayBeAbsent=*/true);
  return isa<CXXNewExpr>(E) ? M.Unseen.allocation(E) : M.unknown(E);
}

static const Term *evaluateName(Machine &M, const Expr *E, const ValueDecl *D) {
  if (const Term *Address = M.Current->Variables.lookup(D))
    return Address;
  if (const auto *Variable = dyn_cast<VarDecl>(D))
    return M.Globals.addressOf(Variable, E);
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    return M.Terms.function(Function->getCanonicalDecl());
  if (const auto *Binding = dyn_cast<BindingDecl>(D);
      Binding && Binding->getBinding())
    return evaluate(M, Binding->getBinding());
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(D))
    if (!M.variesByTarget(Enumerator))
      return M.Terms.constant(
          Enumerator->getInitVal().extOrTrunc(64).getZExtValue(), M.typeOf(E));
  return M.unknown(E);
}

static const Term *evaluateMember(Machine &M, const MemberExpr *E) {
  const Term *Base = evaluate(M, E->getBase());
  const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
  if (!Field)
    return evaluateName(M, E, E->getMemberDecl());
  const Term *Address =
      M.fieldOf(Base->type() == AddressType ? Base : M.newObject(Base), Field);
  return Field->getType()->isReferenceType() || E->isPRValue()
             ? M.load(Address, M.typeOf(E), E)
             : Address;
}

const Term *launchcheck::fitBitField(Machine &M, const Expr *LValue,
                                     const Term *Value) {
  TermType Type = Value->type();
  if (!LValue->refersToBitField())
    return Value;
  const FieldDecl *Field = LValue->getSourceBitField();
  if (!Field || !Type.isInteger() || !Field->hasConstantIntegerBitWidth())
    return M.lose(Value, Type);
  unsigned Width = Field->getBitWidthValue();
  if (!Width || Width >= Type.Bits)
    return Value;
  const Term *Low = M.Terms.binary(
      BO_And, Value, M.Terms.constant(llvm::maxUIntN(Width), Type));
  if (!Type.isSigned())
    return Low;
  const Term *Sign = M.Terms.constant(uint64_t(1) << (Width - 1), Type);
  return M.Terms.binary(BO_Sub, M.Terms.binary(BO_Xor, Low, Sign), Sign);
}

static bool isInGlobal(const Term *Address) {
  if (const auto *Part = dyn_cast<MemberTerm>(Address))
    return isInGlobal(Part->base());
  const auto *Whole = dyn_cast<UnknownTerm>(Address);
  return Whole && Whole->variable() && !isa<ParmVarDecl>(Whole->variable());
}

const Term *launchcheck::read(Machine &M, const Expr *LValue,
                              const Term *Address) {
  TermType Type = M.typeOf(LValue->getType());
  M.noteAccess(AccessKind::Read, Address, LValue->getType(), LValue);
  if (LValue->getType().isVolatileQualified() && !M.isFlat(Address)) {
    const Term *Last = M.load(Address, Type, LValue),
               *Lost = M.lose(Last, Type);
    // What the program did not store there is an input like any other.
    return M.Presume.holdsInput(M.S, Address) && !isInGlobal(Address) &&
                   !LValue->refersToBitField()
               ? M.Terms.presuming(Lost, Presumed(Last))
               : Lost;
  }
  // A bit-field is stored whole, and cut when it is read.
  return fitBitField(M, LValue, M.load(Address, Type, LValue));
}

void launchcheck::write(Machine &M, const Expr *LValue, const Term *Address,
                        const Term *Value) {
  M.noteAccess(AccessKind::Write, Address, LValue->getType(), LValue);
  M.store(Address, Value);
}

static const Term *dispatch(Machine &M, const Expr *E) {
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evaluateCast(M, Cast);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return evaluateCall(M, Call);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return evaluateBinary(M, Binary);
  switch (E->getStmtClass()) {
  case Stmt::IntegerLiteralClass:
    return M.Terms.constant(
        cast<IntegerLiteral>(E)->getValue().getLimitedValue(), M.typeOf(E));
  case Stmt::DeclRefExprClass:
    return evaluateName(M, E, cast<DeclRefExpr>(E)->getDecl());
  case Stmt::MemberExprClass:
    return evaluateMember(M, cast<MemberExpr>(E));
  case Stmt::UnaryOperatorClass:
    return evaluateUnary(M, cast<UnaryOperator>(E));
  case Stmt::ParenExprClass:
  case Stmt::SubstNonTypeTemplateParmExprClass:
    return evaluate(M, cast<Expr>(*E->child_begin()));
  case Stmt::ConstantExprClass:
    return cast<ConstantExpr>(E)->hasAPValueResult() && E->isPRValue()
               ? fromConstant(M, cast<ConstantExpr>(E)->getAPValueResult(),
                              E->getType())
               : evaluateConstant(M, cast<ConstantExpr>(E)->getSubExpr());
  case Stmt::ExprWithCleanupsClass: {
    unsigned Outer = M.Current->Pending.mark();
    const Term *Value = evaluate(M, cast<ExprWithCleanups>(E)->getSubExpr());
    // A temporary that a reference is bound to lives on.
    if (!E->isGLValue())
      M.Current->Pending.run(M, Outer);
    if (cast<ExprWithCleanups>(E)->cleanupsHaveSideEffects())
      M.forgetOutside();
    return Value;
  }
  case Stmt::CXXDefaultArgExprClass:
    return evaluate(M, cast<CXXDefaultArgExpr>(E)->getExpr());
  case Stmt::CXXDefaultInitExprClass:
    return evaluate(M, cast<CXXDefaultInitExpr>(E)->getExpr());
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return evaluate(M, cast<CXXRewrittenBinaryOperator>(E)->getSemanticForm());
  case Stmt::CXXThisExprClass:
    return M.Current->This ? M.Current->This : M.unknown(E);
  case Stmt::StringLiteralClass:
  case Stmt::PredefinedExprClass:
    return M.unknown(E, Origin::Computed);
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::CXXNullPtrLiteralExprClass:
    return M.Terms.constant(0, M.typeOf(E));
  case Stmt::ArraySubscriptExprClass: {
    const auto *Subscript = cast<ArraySubscriptExpr>(E);
    if (!Subscript->getBase()->getType()->isPointerType())
      return evaluateOther(M, E);
    const Term *Base = evaluate(M, Subscript->getBase());
    return M.offset(Base, evaluate(M, Subscript->getIdx()), E->getType());
  }
  case Stmt::ConditionalOperatorClass: {
    const auto *Choice = cast<ConditionalOperator>(E);
    return M.choose(
        condition(M, Choice->getCond()),
        [&] { return evaluate(M, Choice->getTrueExpr()); },
        [&] { return evaluate(M, Choice->getFalseExpr()); });
  }
  case Stmt::MaterializeTemporaryExprClass:
    return temporary(M, cast<MaterializeTemporaryExpr>(E)->getSubExpr());
  case Stmt::CompoundLiteralExprClass:
    return E->isGLValue()
               ? temporary(M, cast<CompoundLiteralExpr>(E)->getInitializer())
               : evaluate(M, cast<CompoundLiteralExpr>(E)->getInitializer());
  case Stmt::InitListExprClass:
    if (const auto *List = cast<InitListExpr>(E);
        List->getNumInits() == 1 &&
        (List->isTransparent() || E->getType()->isScalarType()))
      return evaluate(M, List->getInit(0));
    if (E->getType()->isScalarType())
      return M.Terms.constant(0, M.typeOf(E));
    [[fallthrough]];
  case Stmt::CXXBindTemporaryExprClass:
  case Stmt::CXXConstructExprClass:
  case Stmt::CXXTemporaryObjectExprClass:
  case Stmt::CXXParenListInitExprClass:
  case Stmt::LambdaExprClass:
    return M.load(temporary(M, E), AggregateType);
  case Stmt::CXXStdInitializerListExprClass:
    return evaluateInitializerList(M, cast<CXXStdInitializerListExpr>(E));
  case Stmt::PseudoObjectExprClass:
    if (const auto *Getter = dyn_cast_or_null<CallExpr>(
            cast<PseudoObjectExpr>(E)->getResultExpr()))
      if (const Term *Value = M.File.Models.about(Getter->getDirectCallee())
                                  .ask(&Model::intercept, M, Getter))
        return Value;
    return evaluateOther(M, E);
  case Stmt::CXXNewExprClass:
    return evaluateNew(M, cast<CXXNewExpr>(E));
  case Stmt::CXXThrowExprClass:
    evaluateOther(M, E);
    M.kill();
    return M.unknown(E);
  case Stmt::StmtExprClass:
    execute(M, cast<StmtExpr>(E)->getSubStmt());
    // Its value is not followed, and could be any address.
    if (!E->getType()->isVoidType() && !E->getType()->isArithmeticType())
      M.giveUp();
    return M.unknown(E);
  default:
    return evaluateOther(M, E);
  }
}

const Term *launchcheck::evaluate(Machine &M, const Expr *E) {
  auto Nested = M.Spent.nest();
  if (E->containsErrors() || E->isInstantiationDependent())
    M.giveUp();
  if (!M.step())
    return M.unknown(E);
  const Term *Value = dispatch(M, E);
  return Value->type() == M.typeOf(E) ? Value : M.lose(Value, M.typeOf(E));
}

const Term *launchcheck::evaluateConstant(Machine &M, const Expr *E) {
  llvm::SaveAndRestore ByCompiler(M.InConstant, true);
  return evaluate(M, E);
}

const Term *launchcheck::condition(Machine &M, const Expr *E) {
  return M.Terms.truth(evaluate(M, E));
}
