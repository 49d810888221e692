//===- Initializers.cpp - Making objects ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Initializers.h"
#include "Engine/Calls.h"
#include "Engine/Expressions.h"
#include "Engine/Machine.h"
#include "Engine/Statements.h"
#include "Source/Attributes.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace launchcheck;

const Term *launchcheck::temporary(Machine &M, const Expr *E) {
  const Term *Address = M.newObject(E->getType());
  initialize(M, Address, E);
  return Address;
}

void launchcheck::declare(Machine &M, const VarDecl *Variable) {
  const Expr *Init = Variable->getInit();
  QualType Type = Variable->getType();
  if (const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
      Variable->isInvalidDecl() ||
      effectOfAttributes(Variable) == AttributeEffect::Unknown ||
      (Record && Record->hasDefinition() && Record->isAnyDestructorNoReturn()))
    return M.giveUp();
  for (QualType Rest = Type; Rest->isVariablyModifiedType();) {
    const auto *Array = dyn_cast<ArrayType>(Rest);
    if (!Array)
      return M.giveUp();
    if (const auto *Sized = dyn_cast<VariableArrayType>(Array))
      execute(M, Sized->getSizeExpr());
    Rest = Array->getElementType();
  }
  llvm::SaveAndRestore ByCompiler(
      M.InConstant,
      M.InConstant || (Init && !Init->isValueDependent() &&
                       Variable->isUsableInConstantExpressions(M.AST)));
  if (!Variable->hasLocalStorage()) {
    // Only the first run gets here.
    if (Init && !Variable->hasConstantInitialization())
      M.choose(
          M.Terms.unknown(BoolType, Origin::Opaque),
          [&] { return M.lose(evaluate(M, Init), BoolType); },
          [&] { return M.Terms.boolean(false); });
    return;
  }
  if (Type->isReferenceType() && Init) {
    const Term *Target = evaluate(M, Init);
    M.Current->Variables[Variable] = Target;
  } else {
    const Term *Address = M.newObject(Type);
    M.Current->Variables[Variable] = Address;
    if (Init)
      initialize(M, Address, Init, Variable);
    if (Variable->hasAttr<CUDASharedAttr>())
      M.escape(Address);
    if (Type.isDestructedType())
      M.Current->Pending.expect(M, Address, Type);
  }
  if (const auto *Decomposition = dyn_cast<DecompositionDecl>(Variable))
    for (const BindingDecl *Binding : Decomposition->flat_bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        declare(M, Holder);
}

static void initializeField(Machine &M, const Term *Record,
                            const FieldDecl *Field, const Expr *E) {
  llvm::SaveAndRestore InRecord(
      M.Current->This, isa<CXXDefaultInitExpr>(E) ? Record : M.Current->This);
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    E = Default->getExpr();
  initialize(M, M.fieldOf(Record, Field), E, Field);
}

static void initializeList(Machine &M, const Term *Address, const Expr *List,
                           ArrayRef<Expr *> Items, const FieldDecl *UnionField,
                           const Expr *Filler) {
  const RecordDecl *Record = List->getType()->getAsRecordDecl();
  bool IsArray = List->getType()->isArrayType();
  if ((!Record && !IsArray) || Items.size() > budget::ArrayElements ||
      llvm::any_of(Items,
                   [](const Expr *Item) {
                     return !Item || isa<EmbedExpr>(Item->IgnoreImpCasts());
                   }) ||
      (Items.size() == 1 && IsArray &&
       isa<StringLiteral>(Items[0]->IgnoreParens())))
    return M.store(Address, evaluateOther(M, List));
  bool RestIsZero = !Filler || isa<ImplicitValueInitExpr>(Filler);
  M.store(Address,
          RestIsZero ? M.Terms.constant(0, AggregateType) : M.unknown(List));
  if (IsArray) {
    for (auto [Position, Item] : llvm::enumerate(Items))
      initialize(M, M.Terms.member(Address, M.Terms.index(Position)), Item);
    // The code that makes the other elements is not followed.
    if (!RestIsZero && Filler->HasSideEffects(M.AST)) {
      M.escape(Address);
      M.forgetOutside();
      M.invalidateAll();
    }
    return;
  }
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (!Items.empty())
        initialize(M, M.baseOf(Address, Base.getType().getTypePtr()),
                   Items.consume_front());
  for (const FieldDecl *Field : Record->fields())
    if (!Items.empty() && !Field->isUnnamedBitField() &&
        (!Record->isUnion() || Field == UnionField))
      initializeField(M, Address, Field, Items.consume_front());
}

void launchcheck::initialize(Machine &M, const Term *Address, const Expr *E,
                             const NamedDecl *Name) {
  if (M.typeOf(E) != AggregateType)
    return M.store(Address, M.named(evaluate(M, E), Name, E));
  auto Nested = M.Spent.nest();
  if (E->containsErrors())
    M.giveUp();
  if (!M.step())
    return;
  E = E->IgnoreParens();
  const auto *Cast = dyn_cast<CastExpr>(E);
  const auto *List = dyn_cast<InitListExpr>(E);
  if (Cast && (Cast->getCastKind() == CK_NoOp ||
               Cast->getCastKind() == CK_ConstructorConversion)) {
    initialize(M, Address, Cast->getSubExpr());
  } else if (const auto *Full = dyn_cast<ExprWithCleanups>(E)) {
    unsigned Outer = M.Current->Pending.mark();
    initialize(M, Address, Full->getSubExpr());
    M.Current->Pending.run(M, Outer);
    if (Full->cleanupsHaveSideEffects())
      M.forgetOutside();
  } else if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E)) {
    initialize(M, Address, Bound->getSubExpr());
    M.Current->Pending.expect(M, Address, E->getType());
    // Logging libraries end the program from such a destructor.
    if (const CXXDestructorDecl *Destructor =
            Bound->getTemporary()->getDestructor();
        Destructor && Destructor->getParent()->isAnyDestructorNoReturn())
      M.kill();
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(E)) {
    construct(M, Address, Construct);
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(E)) {
    constructInherited(M, Address, Inherited);
  } else if (List && List->isTransparent()) {
    initialize(M, Address, List->getInit(0));
  } else if (List) {
    initializeList(M, Address, E, List->inits(),
                   List->getInitializedFieldInUnion(), List->getArrayFiller());
  } else if (const auto *Parens = dyn_cast<CXXParenListInitExpr>(E)) {
    initializeList(M, Address, E, Parens->getInitExprs(),
                   Parens->getInitializedFieldInUnion(),
                   Parens->getArrayFiller());
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
    for (auto [Field, Init] :
         llvm::zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
      if (Init)
        initializeField(M, Address, Field, Init);
  } else {
    M.store(Address, evaluate(M, E));
    // Such a value is built in place, by code that may have kept its address.
    if (const CXXRecordDecl *Record = E->getType()->getAsCXXRecordDecl();
        Record && !Record->canPassInRegisters() &&
        !M.File.Models.traits(Record).KeepsNoAddress)
      M.escape(Address);
  }
}

static bool makesOneObjectOnHeap(const CXXNewExpr *E) {
  const FunctionDecl *Allocator = E->getOperatorNew();
  return Allocator && Allocator->isReplaceableGlobalAllocationFunction() &&
         !Allocator->isDefined() && !E->isArray() && !E->getNumPlacementArgs();
}

const Term *launchcheck::allocateObject(Machine &M, const CXXNewExpr *E) {
  M.forgetOutside();
  const Term *Address = M.newObject(E->getAllocatedType());
  M.Store.markAllocated(Address);
  if (const Expr *Init = E->getInitializer())
    initialize(M, Address, Init);
  // A loop's summary has no place for what outlives an iteration.
  return M.Loops.isInLoop() ? M.lose(Address, AddressType) : Address;
}

const Term *launchcheck::evaluateNew(Machine &M, const CXXNewExpr *E) {
  if (makesOneObjectOnHeap(E) && !M.Loops.isInLoop())
    return allocateObject(M, E);
  // A placement is followed only into an object of the same type.
  if (!E->getOperatorNew() ||
      !E->getOperatorNew()->isReservedGlobalPlacementOperator() ||
      E->isArray() || !E->getInitializer())
    return evaluateOther(M, E);
  const Expr *Place = E->getPlacementArg(0)->IgnoreParens();
  while (isa<CastExpr>(Place) && Place->getType()->isVoidPointerType() &&
         cast<CastExpr>(Place)->getSubExpr()->isPRValue())
    Place = cast<CastExpr>(Place)->getSubExpr()->IgnoreParens();
  if (!M.AST.hasSameType(Place->getType(), E->getType()))
    return evaluateOther(M, E);
  const Term *Address = evaluate(M, Place);
  initialize(M, Address, E->getInitializer());
  return Address;
}

void launchcheck::runMemberInitializers(Machine &M,
                                        const CXXConstructorDecl *Constructor) {
  const Term *This = M.Current->This;
  for (const CXXCtorInitializer *Init : Constructor->inits()) {
    if (Init->isDelegatingInitializer()) {
      initialize(M, This, Init->getInit());
    } else if (Init->isBaseInitializer()) {
      initialize(M, M.baseOf(This, Init->getBaseClass()), Init->getInit());
    } else if (Init->isMemberInitializer()) {
      initializeField(M, This, Init->getMember(), Init->getInit());
    } else {
      const Term *Address = This;
      for (const NamedDecl *Link : Init->getIndirectMember()->chain())
        Address = M.fieldOf(Address, cast<FieldDecl>(Link));
      initialize(M, Address, Init->getInit());
    }
  }
}

const Term *
launchcheck::evaluateInitializerList(Machine &M,
                                     const CXXStdInitializerListExpr *E) {
  const Term *Array = evaluate(M, E->getSubExpr());
  uint64_t Size =
      M.AST.getAsConstantArrayType(E->getSubExpr()->getType())->getZExtSize();
  const Term *Result = M.Terms.constant(0, AggregateType);
  uint64_t Position = 0;
  // It is a pointer to the start, then a pointer to the end or a length.
  for (const FieldDecl *Field : E->getType()->getAsRecordDecl()->fields())
    Result = M.Terms.update(
        Result, M.Terms.key(Field),
        Field->getType()->isPointerType()
            ? M.Terms.member(Array,
                             M.Terms.index(std::exchange(Position, Size)))
            : M.Terms.constant(Size, M.typeOf(Field->getType())));
  return Result;
}
