//===- Initializers.cpp - Interprets the making of objects ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace launchcheck;

static bool hasDestructor(QualType Type) {
  return Type.isDestructedType() != QualType::DK_none;
}

static bool hasOwnDestructor(QualType Type);

/// Whether a library's class may own or call the program's, as a unique_ptr or
/// a scope guard does.
static bool mayRunOwnCode(const TemplateArgument &Argument) {
  if (Argument.getKind() == TemplateArgument::Pack)
    return llvm::any_of(Argument.pack_elements(), mayRunOwnCode);
  if (Argument.getKind() != TemplateArgument::Type)
    return false;
  QualType Type = Argument.getAsType();
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition())
    return Type->isFunctionType() || Type->isFunctionPointerType();
  // A class may hold a container of itself.
  return isInLibrary(Record)
             ? hasOwnDestructor(Type)
             : !Record->hasTrivialDestructor() ||
                   llvm::any_of(Record->decls(), [](const Decl *D) {
                     return D->getAsFunction() &&
                            D->getAsFunction()->getOverloadedOperator() ==
                                OO_Call;
                   });
}

/// Whether destroying it may run code outside the system headers.
static bool hasOwnDestructor(QualType Type) {
  const CXXRecordDecl *Record =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition() || Record->hasTrivialDestructor())
    return false;
  if (isInLibrary(Record)) {
    const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Record);
    return Instance &&
           llvm::any_of(Instance->getTemplateArgs().asArray(), mayRunOwnCode);
  }
  const CXXDestructorDecl *Destructor = Record->getDestructor();
  return (Destructor && Destructor->isUserProvided() && Destructor->hasBody() &&
          !Destructor->hasTrivialBody()) ||
         llvm::any_of(Record->bases(),
                      [](const CXXBaseSpecifier &Base) {
                        return hasOwnDestructor(Base.getType());
                      }) ||
         llvm::any_of(Record->fields(), [](const FieldDecl *Field) {
           return hasOwnDestructor(Field->getType());
         });
}

void Interpreter::expectDestructor(const Term *Address, QualType Type) {
  Store.exposeContents(S, Address);
  Current->HasDestructors = true;
  if (hasOwnDestructor(Type))
    Current->OwnDestructors.push_back(mayNotReturn(
        Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl()->getDestructor(),
        /*Always=*/false));
}

void Interpreter::doubtDestructors(unsigned Outer) {
  auto Ending =
      llvm::drop_begin(Current->OwnDestructors,
                       std::min<size_t>(Outer, Current->OwnDestructors.size()));
  if (!Ending.empty())
    Presume.doubtAll(S);
  if (llvm::is_contained(Ending, true))
    doubtPath();
}

void Interpreter::runDestructors(unsigned Outer) {
  doubtDestructors(Outer);
  Current->OwnDestructors.resize(Outer);
}

static bool isTuple(const CXXRecordDecl *Record) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Record);
  return Instance && Record->isInStdNamespace() &&
         Record->getName() == "tuple" &&
         llvm::all_of(Instance->getTemplateArgs()[0].pack_elements(),
                      [&](const TemplateArgument &Element) {
                        return Element.getAsType()->isReferenceType() ||
                               Element.getAsType().isTriviallyCopyableType(
                                   Record->getASTContext());
                      });
}

const Term *Interpreter::temporary(const Expr *E) {
  const Term *Address =
      newObject(Terms.unknown(typeOf(E->getType()), Origin::Uninitialized));
  initialize(Address, E);
  return Address;
}

void Interpreter::declare(const VarDecl *Variable) {
  const Expr *Init = Variable->getInit();
  QualType Type = Variable->getType();
  if (const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
      Variable->isInvalidDecl() ||
      effectOfAttributes(Variable) == AttributeEffect::Unknown ||
      (Record && Record->hasDefinition() && Record->isAnyDestructorNoReturn()))
    return giveUp();
  for (QualType Rest = Type; Rest->isVariablyModifiedType();) {
    const auto *Array = dyn_cast<ArrayType>(Rest);
    if (!Array)
      return giveUp();
    if (const auto *Sized = dyn_cast<VariableArrayType>(Array))
      execute(Sized->getSizeExpr());
    Rest = Array->getElementType();
  }
  llvm::SaveAndRestore ByCompiler(
      InConstant, InConstant || (Init && !Init->isValueDependent() &&
                                 Variable->isUsableInConstantExpressions(AST)));
  if (!Variable->hasLocalStorage()) {
    // Only the first run gets here.
    if (Init && !Variable->hasConstantInitialization())
      choose(
          Terms.unknown(BoolType, Origin::Opaque),
          [&] { return lose(evaluate(Init), BoolType); },
          [&] { return Terms.boolean(false); });
    return;
  }
  if (Type->isReferenceType() && Init) {
    const Term *Target = evaluate(Init);
    Current->Variables[Variable] = Target;
  } else {
    const Term *Address =
        newObject(Terms.unknown(typeOf(Type), Origin::Uninitialized));
    Current->Variables[Variable] = Address;
    if (Init)
      initialize(Address, Init, Variable);
    if (Variable->hasAttr<CUDASharedAttr>())
      Store.escape(S, Address);
    if (hasDestructor(Type))
      expectDestructor(Address, Type);
  }
  if (const auto *Decomposition = dyn_cast<DecompositionDecl>(Variable))
    for (const BindingDecl *Binding : Decomposition->flat_bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        declare(Holder);
}

void Interpreter::initialize(const Term *Address, const Expr *E,
                             const NamedDecl *Name) {
  if (typeOf(E) != AggregateType)
    return Store.store(S, Address, named(evaluate(E), Name, E));
  llvm::SaveAndRestore Nested(Nesting, Nesting + 1);
  if (E->containsErrors())
    giveUp();
  if (!step())
    return;
  E = E->IgnoreParens();
  const auto *Cast = dyn_cast<CastExpr>(E);
  const auto *List = dyn_cast<InitListExpr>(E);
  if (Cast && (Cast->getCastKind() == CK_NoOp ||
               Cast->getCastKind() == CK_ConstructorConversion)) {
    initialize(Address, Cast->getSubExpr());
  } else if (const auto *Full = dyn_cast<ExprWithCleanups>(E)) {
    unsigned Outer = Current->OwnDestructors.size();
    initialize(Address, Full->getSubExpr());
    runDestructors(Outer);
    if (Full->cleanupsHaveSideEffects())
      Store.forgetOutside(S);
  } else if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E)) {
    initialize(Address, Bound->getSubExpr());
    expectDestructor(Address, E->getType());
    // Logging libraries end the program from such a destructor.
    if (const CXXDestructorDecl *Destructor =
            Bound->getTemporary()->getDestructor();
        Destructor && Destructor->getParent()->isAnyDestructorNoReturn())
      kill();
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(E)) {
    construct(Address, Construct);
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(E)) {
    constructInherited(Address, Inherited);
  } else if (List && List->isTransparent()) {
    initialize(Address, List->getInit(0));
  } else if (List) {
    initializeList(Address, E, List->inits(),
                   List->getInitializedFieldInUnion(), List->getArrayFiller());
  } else if (const auto *Parens = dyn_cast<CXXParenListInitExpr>(E)) {
    initializeList(Address, E, Parens->getInitExprs(),
                   Parens->getInitializedFieldInUnion(),
                   Parens->getArrayFiller());
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
    for (auto [Field, Init] :
         llvm::zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
      if (Init)
        initializeField(Address, Field, Init);
  } else {
    Store.store(S, Address, evaluate(E));
    // Such a value is built in place, by code that may have kept its address.
    if (const CXXRecordDecl *Record = E->getType()->getAsCXXRecordDecl();
        Record && !Record->canPassInRegisters() && !isTuple(Record))
      Store.escape(S, Address);
  }
}

void Interpreter::initializeField(const Term *Record, const FieldDecl *Field,
                                  const Expr *E) {
  llvm::SaveAndRestore InRecord(
      Current->This, isa<CXXDefaultInitExpr>(E) ? Record : Current->This);
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    E = Default->getExpr();
  initialize(fieldOf(Record, Field), E, Field);
}

void Interpreter::initializeList(const Term *Address, const Expr *List,
                                 ArrayRef<Expr *> Items,
                                 const FieldDecl *UnionField,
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
    return Store.store(S, Address, evaluateOther(List));
  bool RestIsZero = !Filler || isa<ImplicitValueInitExpr>(Filler);
  Store.store(S, Address,
              RestIsZero ? Terms.constant(0, AggregateType) : unknown(List));
  if (IsArray) {
    for (auto [Position, Item] : llvm::enumerate(Items))
      initialize(Terms.member(Address, Terms.index(Position)), Item);
    // The code that makes the other elements is not followed.
    if (!RestIsZero && Filler->HasSideEffects(AST)) {
      Store.escape(S, Address);
      Store.forgetOutside(S);
      Presume.doubtAll(S);
    }
    return;
  }
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (!Items.empty())
        initialize(
            Terms.member(
                Address,
                Terms.key(
                    Base.getType()->getAsCXXRecordDecl()->getCanonicalDecl())),
            Items.consume_front());
  for (const FieldDecl *Field : Record->fields())
    if (!Items.empty() && !Field->isUnnamedBitField() &&
        (!Record->isUnion() || Field == UnionField))
      initializeField(Address, Field, Items.consume_front());
}

void Interpreter::construct(const Term *Address, const CXXConstructExpr *E) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  // What was there before is no input.
  if (isa<UnknownTerm>(Address) && !Address->isLost())
    Presume.handOver(S, Address, Origin::Computed);
  if (E->requiresZeroInitialization())
    Store.store(S, Address, Terms.constant(0, AggregateType));
  if (Constructor->isTrivial()) {
    if (Constructor->isCopyOrMoveConstructor())
      Store.store(S, Address, read(E->getArg(0), evaluate(E->getArg(0))));
    return;
  }
  if (E->getNumArgs() == 3 && isDim3(E->getType())) {
    // Every launch has two of these, so they skip the cost of a call.
    for (auto [Field, Axis] :
         llvm::zip(Constructor->getParent()->fields(), E->arguments()))
      initialize(fieldOf(Address, Field), Axis);
    return;
  }
  ArrayRef<const Expr *> Sources(E->getArgs(), E->getNumArgs());
  Arguments Values = evaluateArguments(Sources);
  // A copy that may be elided could leave the source and the result as one.
  if (E->getType()->isArrayType() || E->isElidable() ||
      Constructor->getParent()->getNumVBases())
    callUnseen({E, Constructor, Address, Values});
  else
    call(E, Constructor, Address, Sources, Values);
}

/// It passes the current constructor's own parameters on.
void Interpreter::constructInherited(const Term *Address,
                                     const CXXInheritedCtorInitExpr *E) {
  const FunctionDecl *Own = Current->Trace->Function;
  const FunctionDecl *Definition = bodyToFollow(E->getConstructor());
  // The index has no such call, so a launch behind it would go unaccounted.
  if (!Definition || E->inheritedFromVBase() || Definition->isVariadic() ||
      File.Calls.info(Definition).Relevant ||
      Definition->getNumParams() != Own->getNumParams())
    return giveUp();
  Frame New;
  New.This = Address;
  for (auto [Parameter, Passed] :
       llvm::zip(Definition->parameters(), Own->parameters()))
    New.Variables[Parameter] = Current->Variables.lookup(Passed);
  runBody(Definition, E, New);
}

/// Only a placement into an object of the same type is followed.
const Term *Interpreter::evaluateNew(const CXXNewExpr *E) {
  if (!E->getOperatorNew() ||
      !E->getOperatorNew()->isReservedGlobalPlacementOperator() ||
      E->isArray() || !E->getInitializer())
    return evaluateOther(E);
  const Expr *Place = E->getPlacementArg(0)->IgnoreParens();
  while (isa<CastExpr>(Place) && Place->getType()->isVoidPointerType() &&
         cast<CastExpr>(Place)->getSubExpr()->isPRValue())
    Place = cast<CastExpr>(Place)->getSubExpr()->IgnoreParens();
  if (!AST.hasSameType(Place->getType(), E->getType()))
    return evaluateOther(E);
  const Term *Address = evaluate(Place);
  initialize(Address, E->getInitializer());
  return Address;
}

void Interpreter::runMemberInitializers(const CXXConstructorDecl *Constructor) {
  const Term *This = Current->This;
  for (const CXXCtorInitializer *Init : Constructor->inits()) {
    if (Init->isDelegatingInitializer()) {
      initialize(This, Init->getInit());
    } else if (Init->isBaseInitializer()) {
      initialize(Terms.member(This, Terms.key(Init->getBaseClass()
                                                  ->getAsCXXRecordDecl()
                                                  ->getCanonicalDecl())),
                 Init->getInit());
    } else if (Init->isMemberInitializer()) {
      initializeField(This, Init->getMember(), Init->getInit());
    } else {
      const Term *Address = This;
      for (const NamedDecl *Link : Init->getIndirectMember()->chain())
        Address = fieldOf(Address, cast<FieldDecl>(Link));
      initialize(Address, Init->getInit());
    }
  }
}

const Term *
Interpreter::evaluateInitializerList(const CXXStdInitializerListExpr *E) {
  const Term *Array = evaluate(E->getSubExpr());
  uint64_t Size =
      AST.getAsConstantArrayType(E->getSubExpr()->getType())->getZExtSize();
  const Term *Result = Terms.constant(0, AggregateType);
  uint64_t Position = 0;
  // It is a pointer to the start, then a pointer to the end or a length.
  for (const FieldDecl *Field : E->getType()->getAsRecordDecl()->fields())
    Result = Terms.update(
        Result, Terms.key(Field),
        Field->getType()->isPointerType()
            ? Terms.member(Array, Terms.index(std::exchange(Position, Size)))
            : Terms.constant(Size, typeOf(Field->getType())));
  return Result;
}
