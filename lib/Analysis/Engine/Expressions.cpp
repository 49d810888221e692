//===- Expressions.cpp - Interprets expressions ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace launchcheck;

const Term *Interpreter::evaluate(const Expr *E) {
  llvm::SaveAndRestore Nested(Nesting, Nesting + 1);
  if (E->containsErrors() || E->isInstantiationDependent())
    giveUp();
  if (!step())
    return unknown(E);
  const Term *Value = dispatch(E);
  return Value->type() == typeOf(E) ? Value : lose(Value, typeOf(E));
}

const Term *Interpreter::dispatch(const Expr *E) {
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evaluateCast(Cast);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return evaluateCall(Call);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return evaluateBinary(Binary);
  switch (E->getStmtClass()) {
  case Stmt::IntegerLiteralClass:
    return Terms.constant(cast<IntegerLiteral>(E)->getValue().getLimitedValue(),
                          typeOf(E));
  case Stmt::DeclRefExprClass:
    return evaluateName(E, cast<DeclRefExpr>(E)->getDecl());
  case Stmt::MemberExprClass:
    return evaluateMember(cast<MemberExpr>(E));
  case Stmt::UnaryOperatorClass:
    return evaluateUnary(cast<UnaryOperator>(E));
  case Stmt::ParenExprClass:
  case Stmt::SubstNonTypeTemplateParmExprClass:
    return evaluate(cast<Expr>(*E->child_begin()));
  case Stmt::ConstantExprClass:
    return cast<ConstantExpr>(E)->hasAPValueResult() && E->isPRValue()
               ? fromConstant(cast<ConstantExpr>(E)->getAPValueResult(),
                              E->getType())
               : evaluateConstant(cast<ConstantExpr>(E)->getSubExpr());
  case Stmt::ExprWithCleanupsClass: {
    unsigned Outer = Current->OwnDestructors.size();
    const Term *Value = evaluate(cast<ExprWithCleanups>(E)->getSubExpr());
    // A temporary that a reference is bound to lives on.
    if (!E->isGLValue())
      runDestructors(Outer);
    if (cast<ExprWithCleanups>(E)->cleanupsHaveSideEffects())
      Store.forgetOutside(S);
    return Value;
  }
  case Stmt::CXXDefaultArgExprClass:
    return evaluate(cast<CXXDefaultArgExpr>(E)->getExpr());
  case Stmt::CXXDefaultInitExprClass:
    return evaluate(cast<CXXDefaultInitExpr>(E)->getExpr());
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return evaluate(cast<CXXRewrittenBinaryOperator>(E)->getSemanticForm());
  case Stmt::CXXThisExprClass:
    return Current->This ? Current->This : unknown(E);
  case Stmt::StringLiteralClass:
  case Stmt::PredefinedExprClass:
    return unknown(E, Origin::Computed);
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::CXXNullPtrLiteralExprClass:
    return Terms.constant(0, typeOf(E));
  case Stmt::ArraySubscriptExprClass: {
    const auto *Subscript = cast<ArraySubscriptExpr>(E);
    if (!Subscript->getBase()->getType()->isPointerType())
      return evaluateOther(E);
    const Term *Base = evaluate(Subscript->getBase());
    return offset(Base, evaluate(Subscript->getIdx()));
  }
  case Stmt::ConditionalOperatorClass: {
    const auto *Choice = cast<ConditionalOperator>(E);
    return choose(
        condition(Choice->getCond()),
        [&] { return evaluate(Choice->getTrueExpr()); },
        [&] { return evaluate(Choice->getFalseExpr()); });
  }
  case Stmt::MaterializeTemporaryExprClass:
    return temporary(cast<MaterializeTemporaryExpr>(E)->getSubExpr());
  case Stmt::CompoundLiteralExprClass:
    return E->isGLValue()
               ? temporary(cast<CompoundLiteralExpr>(E)->getInitializer())
               : evaluate(cast<CompoundLiteralExpr>(E)->getInitializer());
  case Stmt::InitListExprClass:
    if (const auto *List = cast<InitListExpr>(E);
        List->getNumInits() == 1 &&
        (List->isTransparent() || E->getType()->isScalarType()))
      return evaluate(List->getInit(0));
    if (E->getType()->isScalarType())
      return Terms.constant(0, typeOf(E));
    [[fallthrough]];
  case Stmt::CXXBindTemporaryExprClass:
  case Stmt::CXXConstructExprClass:
  case Stmt::CXXTemporaryObjectExprClass:
  case Stmt::CXXParenListInitExprClass:
  case Stmt::LambdaExprClass:
    return Store.load(S, temporary(E), AggregateType);
  case Stmt::CXXStdInitializerListExprClass:
    return evaluateInitializerList(cast<CXXStdInitializerListExpr>(E));
  case Stmt::CXXNewExprClass:
    return evaluateNew(cast<CXXNewExpr>(E));
  case Stmt::CXXThrowExprClass:
    evaluateOther(E);
    kill();
    return unknown(E);
  case Stmt::StmtExprClass:
    execute(cast<StmtExpr>(E)->getSubStmt());
    // Its value is not followed, and could be any address.
    if (!E->getType()->isVoidType() && !E->getType()->isArithmeticType())
      giveUp();
    return unknown(E);
  default:
    return evaluateOther(E);
  }
}

const Term *Interpreter::evaluateConstant(const Expr *E) {
  llvm::SaveAndRestore ByCompiler(InConstant, true);
  return evaluate(E);
}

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

/// Sound for any expression. Of one that is not strict, no finding may take it
/// that a child is evaluated, or that a child which may leave does not.
const Term *Interpreter::evaluateOther(const Expr *E) {
  if (Expr::EvalResult Result; E->isPRValue() && typeOf(E) != AggregateType &&
                               E->EvaluateAsRValue(Result, AST, InConstant) &&
                               !Result.HasSideEffects && !Result.Val.isLValue())
    return fromConstant(Result.Val, E->getType());
  if (isa<CoroutineSuspendExpr, BlockExpr>(E))
    giveUp();
  auto Consume = [&](const Stmt *Child) {
    const auto *Operand = dyn_cast_or_null<Expr>(Child);
    if (!Operand)
      return Child ? giveUp() : void();
    if (isStrict(E))
      return Store.escape(S, evaluate(Operand));
    State Entry = S;
    size_t LogStart = Store.log().size(), Before = departures() + jumps();
    S = Store.assume(S, Terms.lost(BoolType), true);
    Store.escape(S, evaluate(Operand));
    S = Store.forgetWrites(Entry, LogStart);
    if (departures() + jumps() != Before)
      doubtPath();
  };
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(E))
    Consume(Opaque->getSourceExpr());
  llvm::for_each(E->children(), Consume);
  Store.forgetOutside(S);
  if (mayCallUnseen(E))
    Presume.doubtAll(S);
  return isa<CXXNewExpr>(E) ? newAllocation(E) : unknown(E);
}

const Term *Interpreter::evaluateName(const Expr *E, const ValueDecl *D) {
  if (const Term *Address = Current->Variables.lookup(D))
    return Address;
  if (const auto *Variable = dyn_cast<VarDecl>(D))
    return globalAddress(Variable);
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    return Terms.function(Function->getCanonicalDecl());
  if (const auto *Binding = dyn_cast<BindingDecl>(D);
      Binding && Binding->getBinding())
    return evaluate(Binding->getBinding());
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(D))
    if (!AST.getLangOpts().CUDAIsDevice ||
        File.Arch.ofValue(Enumerator) == Varies::Never)
      return Terms.constant(
          Enumerator->getInitVal().extOrTrunc(64).getZExtValue(), typeOf(E));
  return unknown(E);
}

const Term *Interpreter::evaluateMember(const MemberExpr *E) {
  const Term *Base = evaluate(E->getBase());
  const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
  if (!Field)
    return evaluateName(E, E->getMemberDecl());
  const Term *Address =
      fieldOf(Base->type() == PointerType ? Base : newObject(Base), Field);
  return Field->getType()->isReferenceType() || E->isPRValue()
             ? Store.load(S, Address, typeOf(E), E)
             : Address;
}

const Term *Interpreter::read(const Expr *LValue, const Term *Address) {
  TermType Type = typeOf(LValue->getType());
  if (LValue->getType().isVolatileQualified() || LValue->refersToBitField())
    return lose(Store.load(S, Address, Type), Type);
  return Store.load(S, Address, Type, LValue);
}

static bool pointsOnlyToFunctions(const Term *Value) {
  bool Only = Value->hasAddress();
  forEachAddress(Value, [&](const Term *T) { Only &= isa<FunctionTerm>(T); });
  return Only;
}

const Term *Interpreter::evaluateClassCast(const CastExpr *E,
                                           const Term *Address) {
  auto KeyOf = [&](const CXXBaseSpecifier *Base) {
    return Terms.key(Base->getType()->getAsCXXRecordDecl()->getCanonicalDecl());
  };
  // A pointer that may be null stays null, which a Member would not.
  if (Address->type() != PointerType || Address->constant() ||
      isa<SelectTerm>(Address->canonical()) ||
      llvm::any_of(E->path(), [](const CXXBaseSpecifier *Base) {
        return Base->isVirtual();
      }))
    return lose(Address, typeOf(E));
  if (E->getCastKind() != CK_BaseToDerived) {
    for (const CXXBaseSpecifier *Base : E->path())
      Address = Terms.member(Address, KeyOf(Base));
    return Address;
  }
  for (const CXXBaseSpecifier *Base : llvm::reverse(E->path())) {
    const auto *Part = dyn_cast<MemberTerm>(Address);
    if (!Part || Part->key() != KeyOf(Base))
      return lose(Address, PointerType);
    Address = Part->base();
  }
  return Address;
}

const Term *Interpreter::evaluateCast(const CastExpr *E) {
  // The size in such a type is code that no child shows.
  if (isa<ExplicitCastExpr>(E) && E->getType()->isVariablyModifiedType())
    giveUp();
  const Term *Value = evaluate(E->getSubExpr());
  switch (E->getCastKind()) {
  case CK_LValueToRValue:
    return read(E->getSubExpr(), Value);
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
    return Value;
  case CK_ToVoid:
    return unknown(E);
  case CK_NullToPointer:
    return Terms.constant(0, PointerType);
  case CK_ArrayToPointerDecay:
    if (const auto *Array =
            AST.getAsConstantArrayType(E->getSubExpr()->getType()))
      Store.setLength(Value, Array->getZExtSize());
    return Terms.member(Value, Terms.index(0));
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingCast:
  case CK_FloatingToBoolean:
  case CK_FloatingToIntegral:
  case CK_PointerToBoolean: {
    const auto *Implicit = dyn_cast<ImplicitCastExpr>(E);
    return Terms.convert(Value, typeOf(E),
                         !Implicit || Implicit->isPartOfExplicitCast());
  }
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return evaluateClassCast(E, Value);
  case CK_BitCast:
    if (Value->constant() == 0 || pointsOnlyToFunctions(Value))
      return Value;
    [[fallthrough]];
  case CK_LValueBitCast:
    // Memory that is seen as two types is not modelled.
    if (typeOf(E) != PointerType || Value->type() != PointerType)
      break;
    Store.escape(S, Value);
    return Terms.unknown(PointerType, Origin::Opaque, E, Value);
  case CK_Dynamic:
  case CK_PointerToIntegral:
    // A caller's pointer may lead to any type, and have any alignment.
    if (Value->hasAddress() || !Presume.isFreePointer(Value))
      break;
    return Terms.unknown(typeOf(E), Origin::Opaque, E, Value);
  default:
    break;
  }
  return lose(Value, typeOf(E));
}

const Term *Interpreter::offset(const Term *Pointer, const Term *Count,
                                bool Backwards) {
  Pointer = Pointer->canonical();
  Count = Terms.convert(Count, IndexType)->canonical();
  BinaryOperatorKind Op = Backwards ? BO_Sub : BO_Add;
  if (Count->constant() == 0)
    return Pointer;
  if (const MemberTerm *Element = asElement(Pointer))
    return Terms.member(Element->base(),
                        Element->key()->constant() == 0 && !Backwards
                            ? Count
                            : Terms.binary(Op, Element->key(), Count));

  return Pointer->hasAddress() || Pointer->constant()
             ? lose(Pointer, PointerType)
             : Terms.opaqueFunctionOf(Terms.binary(
                   Op, Pointer, Terms.convert(Count, PointerType)));
}

const Term *Interpreter::evaluateUnary(const UnaryOperator *E) {
  const Term *Value = evaluate(E->getSubExpr());
  switch (E->getOpcode()) {
  case UO_AddrOf:
  case UO_Deref:
  case UO_Plus:
  case UO_Extension:
    return Value;
  case UO_Minus:
    // Subtracting from +0.0 would lose the sign of a zero.
    return Terms.binary(BO_Sub,
                        Terms.constant(Value->type().isFloat()
                                           ? llvm::bit_cast<uint64_t>(-0.0)
                                           : 0,
                                       Value->type()),
                        Value);
  case UO_Not:
    return Terms.binary(BO_Xor, Value, Terms.constant(-1, Value->type()));
  case UO_LNot:
    return Terms.negation(Terms.truth(Value));
  default:
    break;
  }
  if (!E->isIncrementDecrementOp())
    return lose(Value, typeOf(E));
  const Term *Old = read(E->getSubExpr(), Value);
  const Term *One = Terms.index(1);
  const Term *New = E->getType()->isPointerType()
                        ? offset(Old, One, E->isDecrementOp())
                        : Terms.binary(E->isIncrementOp() ? BO_Add : BO_Sub,
                                       Old, Terms.convert(One, Old->type()));
  // A counter's history explains nothing, and would grow without end.
  const auto *Name = dyn_cast<DeclRefExpr>(E->getSubExpr());
  Store.store(S, Value,
              named(New->constant() ? New->canonical() : New,
                    Name ? Name->getDecl() : nullptr, E));
  return E->isPostfix() ? Old : E->isGLValue() ? Value : New;
}

const Term *Interpreter::choose(const Term *Condition,
                                llvm::function_ref<const Term *()> IfTrue,
                                llvm::function_ref<const Term *()> IfFalse) {
  const Path *Entry = S.Reached;
  size_t Jumps = jumps();
  State Otherwise = Store.assume(S, Condition, false);
  S = Store.assume(S, Condition, true);
  const Term *First = IfTrue();
  State AfterFirst = std::exchange(S, Otherwise);
  const Term *Second = IfFalse();
  const Term *InFirst;
  joinArms(AfterFirst, Entry, Jumps, &InFirst);
  return Terms.select(InFirst, First, Second);
}

const Term *Interpreter::evaluateAssignment(const BinaryOperator *E) {
  const Term *Value = evaluate(E->getRHS());
  const Term *Address = evaluate(E->getLHS());
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(E)) {
    const Term *Old = read(E->getLHS(), Address);
    BinaryOperatorKind Op =
        BinaryOperator::getOpForCompoundAssignment(E->getOpcode());
    Value = E->getType()->isPointerType()
                ? offset(Old, Value, Op == BO_Sub)
                : Terms.convert(
                      Terms.binary(
                          Op,
                          Terms.convert(
                              Old, typeOf(Compound->getComputationLHSType())),
                          Value),
                      Old->type());
  }
  const Expr *Target = E->getLHS()->IgnoreParens();
  const NamedDecl *Name =
      isa<DeclRefExpr, MemberExpr>(Target)
          ? cast<NamedDecl>(Target->getReferencedDeclOfCallee())
          : nullptr;
  Store.store(S, Address, named(Value, Name, E));
  return E->isGLValue() ? Address : Value;
}

const Term *Interpreter::evaluateBinary(const BinaryOperator *E) {
  BinaryOperatorKind Op = E->getOpcode();
  if (E->isAssignmentOp())
    return evaluateAssignment(E);
  if (E->isPtrMemOp() || Op == BO_Cmp)
    return evaluateOther(E);
  if (E->isLogicalOp()) {
    auto Rest = [&] { return condition(E->getRHS()); };
    auto Decided = [&] { return Terms.boolean(Op == BO_LOr); };
    const Term *First = condition(E->getLHS());
    return Op == BO_LAnd ? choose(First, Rest, Decided)
                         : choose(First, Decided, Rest);
  }
  const Term *Left = evaluate(E->getLHS());
  const Term *Right = evaluate(E->getRHS());
  if (Op == BO_Comma)
    return Right;
  bool LeftPoints = E->getLHS()->getType()->isPointerType(),
       RightPoints = E->getRHS()->getType()->isPointerType();
  if (LeftPoints != RightPoints && E->isAdditiveOp())
    return LeftPoints ? offset(Left, Right, Op == BO_Sub) : offset(Right, Left);
  if (LeftPoints && Op == BO_Sub) {
    const auto *To = dyn_cast<MemberTerm>(Left),
               *From = dyn_cast<MemberTerm>(Right);
    return To && From && To->base() == From->base()
               ? Terms.binary(BO_Sub, To->key(), From->key())
               : Presume.distance(Left, Right, unknown(E, Origin::Opaque));
  }
  return Terms.binary(Op, Left, Right);
}
