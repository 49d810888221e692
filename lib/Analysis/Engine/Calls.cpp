//===- Calls.cpp - Following calls ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Calls.h"
#include "Engine/Expressions.h"
#include "Engine/Initializers.h"
#include "Engine/Machine.h"
#include "Engine/Statements.h"
#include "Source/Attributes.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;
using namespace launchcheck;

Arguments launchcheck::evaluateArguments(Machine &M,
                                         ArrayRef<const Expr *> Expressions) {
  Arguments Values;
  for (const Expr *E : Expressions)
    Values.push_back(isPassedByAddress(E) ? temporary(M, E) : evaluate(M, E));
  return Values;
}

static bool isWorthFollowing(Machine &M, const FunctionDecl *Callee,
                             const FunctionDecl *Definition) {
  FunctionTraits Traits = M.File.Models.traits(Callee);
  const auto *Method = dyn_cast<CXXMethodDecl>(Definition);
  if (Definition->isInvalidDecl() ||
      effectOfAttributes(Definition) == AttributeEffect::Unknown ||
      Definition->isDependentContext() || Traits.IsNeverFollowed ||
      M.variesByTarget(Definition) ||
      (Method && Method->isLambdaStaticInvoker()))
    return false;
  const FunctionInfo &Info = M.File.Calls.info(Callee);
  if (Info.Relevant)
    return true;
  // Of a library, what computes sizes is constexpr, or as small as it.
  constexpr unsigned SmallBody = 24;
  return !Callee->isNoReturn() && !Traits.IsDriverInterface &&
         !Traits.IsOpaque &&
         (!isInLibrary(Definition) || Definition->isConstexpr() ||
          Traits.CarriesValues || Info.Size <= SmallBody);
}

CalleeFacts launchcheck::factsOf(Machine &M, const FunctionDecl *Callee) {
  auto [It, IsNew] = M.File.Callees.try_emplace(Callee);
  if (const FunctionDecl *Definition = nullptr;
      IsNew && Callee->hasBody(Definition) &&
      isWorthFollowing(M, Callee, Definition))
    It->second = {Definition,
                  !M.File.Calls.info(Callee).Relevant &&
                      !M.File.Wanted.contains(Callee->getCanonicalDecl()),
                  isInLibrary(Definition), Callee->isNoReturn()};
  return It->second;
}

bool launchcheck::canFollow(Machine &M, const CalleeFacts &Callee) {
  if (!M.S || !Callee.Definition ||
      M.File.CostlyHelpers.contains(Callee.Definition) ||
      M.Current->Trace->Depth >= budget::CallDepth)
    return false;
  if (!Callee.IsHelper)
    for (const CallFrame *Active = M.Current->Trace; Active;
         Active = Active->Caller)
      if (Active->Function == Callee.Definition)
        return false;
  return true;
}

/// An input is named by the user's call, not by what the callee calls it.
static const Term *namedByCall(Machine &M, const Term *Result, const Expr *Call,
                               const FunctionDecl *Callee) {
  return Result->type().isInteger() &&
                 isa<CastTerm, UnknownTerm>(Result->canonical())
             ? M.named(Result, Callee, Call)
             : Result;
}

static const Term *libraryResult(Machine &M, const Term *Result,
                                 const Expr *Call, const FunctionDecl *Callee) {
  if (Result->constant() || !Result->type().isInteger())
    return Result;
  if (Result->type() == BoolType &&
      M.File.Models.traits(Callee).Result == FunctionTraits::Returns::Rarity)
    return M.Presume.presumeIfComputed(Result, false);
  return namedByCall(M, Result, Call, Callee);
}

static const Term *followOrSkip(Machine &M, const Expr *Call,
                                const FunctionDecl *Callee, const Term *This,
                                ArrayRef<const Expr *> Sources,
                                ArrayRef<const Term *> Values) {
  const Term *Foreseen =
      M.S ? M.File.Models.about(Callee).ask(&Model::foresee, M, Call, Callee,
                                            This, Values)
          : nullptr;
  if (Foreseen && isa<CXXConstructorDecl>(Callee)) {
    M.Unseen.call({Call, Callee, nullptr, Values});
    M.store(This, Foreseen);
    return Foreseen;
  }
  CalleeFacts Facts = factsOf(M, Callee);
  const FunctionDecl *Definition = Facts.Definition;
  if (!canFollow(M, Facts) ||
      (Definition->isVariadic() ? Definition->getNumParams() > Values.size()
                                : Definition->getNumParams() != Values.size()))
    return M.Unseen.call({Call, Callee, This, Values, nullptr, Foreseen});
  // What va_arg gives is unknown.
  for (const Term *Value : llvm::drop_begin(Values, Definition->getNumParams()))
    M.escape(Value);
  State Before = M.S;
  Frame New;
  New.This = This;
  for (auto [Parameter, Source, Value] :
       llvm::zip(Definition->parameters(), Sources, Values))
    New.Variables[Parameter] =
        Parameter->getType()->isReferenceType() || isPassedByAddress(Source)
            ? Value
            : M.newObject(M.named(Value, Parameter, Source));

  size_t Lambdas = M.Lambdas.size();
  bool IsKept = M.Lambdas.noteCall(Definition, New);
  size_t Calls = M.Out.DirectCalls.size();
  Machine::Sightings Seen = M.sightings();
  uint64_t Start = M.Spent.Steps, OuterLimit = M.Spent.StepLimit;
  if (Facts.IsHelper)
    M.Spent.StepLimit =
        std::min(M.Spent.StepLimit, M.Spent.Steps + budget::StepsPerHelper);
  const Term *Result = runBody(M, Definition, Call, New);
  M.Spent.StepLimit = OuterLimit;
  if (IsKept)
    M.Out.DirectCalls.resize(Calls);
  if (!M.Spent.Exhausted) {
    M.Out.FollowedCalls.insert(Call);
    M.Lambdas.noteUse({Call, Callee, This, Values}, Lambdas);
    // What a library requires of its arguments holds in any ordinary run.
    if (Facts.IsHelper && Facts.IsInLibrary) {
      M.markIncidental(Before.Reached);
      Result = libraryResult(M, Result, Call, Callee);
    } else if (const auto *Getter = dyn_cast<CXXMethodDecl>(Callee);
               Getter && Getter->isConst()) {
      Result = namedByCall(M, Result, Call, Callee);
    }
    if (Facts.IsNoReturn)
      M.kill();
    return Result;
  }
  if (M.Spent.Steps > M.Spent.StepLimit || M.Terms.lostAddress())
    return Result;
  // The callee alone was too much, so the caller goes on without it.
  if (Facts.IsHelper && (M.Spent.Steps - Start >= budget::StepsPerHelper ||
                         M.Spent.Nesting < budget::Nesting / 2))
    M.File.CostlyHelpers.insert(Definition);
  M.Spent.Exhausted = false;
  M.takeBack(Seen);
  M.S = Before;
  return M.Unseen.call({Call, Callee, This, Values});
}

const Term *launchcheck::call(Machine &M, const Expr *Call,
                              const FunctionDecl *Callee, const Term *This,
                              ArrayRef<const Expr *> Sources,
                              ArrayRef<const Term *> Values) {
  KeptLambdas::Handover Given{Call, This, M.S, M.Out.Frames.size()};
  const Term *Result = followOrSkip(M, Call, Callee, This, Sources, Values);
  // The program's own code is followed to where it runs a lambda or hands it
  // on.
  if (M.S &&
      (M.Out.Frames.size() == Given.Frames || factsOf(M, Callee).IsInLibrary))
    for (auto [Source, Value] : llvm::zip(Sources, Values))
      M.Lambdas.keep(Given, Value, Source->getType()->getAsCXXRecordDecl());
  return Result;
}

/// Follows each function that \p Target may be, as with a table of them.
static const Term *callThrough(Machine &M, const CallExpr *Call,
                               const Term *Target,
                               ArrayRef<const Expr *> Sources,
                               const Arguments &Values) {
  if (const auto *Function = dyn_cast<FunctionTerm>(Target))
    return call(M, Call, Function->decl(), nullptr, Sources, Values);
  const auto *Choice = dyn_cast<SelectTerm>(Target);
  // A large table must leave the caller enough steps to finish.
  if (!Choice || !Target->hasAddress() || M.Spent.Steps > M.Spent.StepLimit / 2)
    return M.Unseen.call({Call, nullptr, nullptr, Values, Target});
  auto Arm = [&](bool Truth) {
    return [&, Truth] {
      return M.step()
                 ? callThrough(M, Call, Choice->arm(Truth), Sources, Values)
                 : M.unknown(Call);
    };
  };
  return M.choose(Choice->condition(), Arm(true), Arm(false));
}

const Term *launchcheck::evaluateCall(Machine &M, const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const ModelList &Models = M.File.Models.about(Callee);
  if (const Term *Result = Models.ask(&Model::intercept, M, Call))
    return Result;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const auto *Member =
      dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParenImpCasts());
  if (isa<CUDAKernelCallExpr>(Call) ||
      (isa<CXXMemberCallExpr>(Call) && !Member) ||
      isa<CXXPseudoDestructorExpr>(Call->getCallee()->IgnoreParens()))
    return evaluateOther(M, Call);

  ArrayRef<const Expr *> Sources = argumentsOf(Call);
  const Term *This = nullptr, *Target = nullptr;
  if (Callee && Member) {
    This = isPassedByAddress(Member->getBase())
               ? temporary(M, Member->getBase())
               : evaluate(M, Member->getBase());
  } else if (!Callee ||
             !isa<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts())) {
    Target = evaluate(M, Call->getCallee())->canonical();
    if (const auto *Function = dyn_cast<FunctionTerm>(Target))
      Callee = Function->decl();
  }
  Arguments Values;
  if (Method && isa<CXXOperatorCallExpr>(Call) &&
      !Method->isExplicitObjectMemberFunction()) {
    // An assignment's right side comes first.
    const Expr *Object = Sources.consume_front();
    bool Assigns = cast<CXXOperatorCallExpr>(Call)->isAssignmentOp();
    if (Assigns)
      Values = evaluateArguments(M, Sources);
    This = evaluateArguments(M, Object).front();
    if (!Assigns)
      Values = evaluateArguments(M, Sources);
  } else {
    Values = evaluateArguments(M, Sources);
  }

  if (Method && This && Method->isTrivial() &&
      (Method->isCopyAssignmentOperator() ||
       Method->isMoveAssignmentOperator())) {
    const Term *Value = read(M, Sources[0], Values[0]);
    M.noteAccess(AccessKind::Write, This, Sources[0]->getType(), Call);
    M.store(This, Value);
    return This;
  }
  if (M.S && Call->getDirectCallee())
    if (const Term *Result =
            This ? Models.ask(&Model::callMethod, M, Call, This, Values)
                 : Models.ask(&Model::call, M, Call, Values))
      return Result;
  if (!Callee)
    return callThrough(M, Call, Target, Sources, Values);
  if (isDispatched(Call, Callee) || isa<CXXDestructorDecl>(Callee))
    return M.Unseen.call({Call, Callee, This, Values, Target});
  return call(M, Call, Callee, This, Sources, Values);
}

void launchcheck::construct(Machine &M, const Term *Address,
                            const CXXConstructExpr *E) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  // What was there before is no input.
  if (isa<UnknownTerm>(Address) && !Address->isLost())
    M.Presume.handOver(M.S, Address, Origin::Computed);
  if (E->requiresZeroInitialization())
    M.store(Address, M.Terms.constant(0, AggregateType));
  if (Constructor->isTrivial()) {
    if (Constructor->isCopyOrMoveConstructor())
      M.store(Address, read(M, E->getArg(0), evaluate(M, E->getArg(0))));
    return;
  }
  if (M.File.Models.about(Constructor).ask(&Model::construct, M, Address, E))
    return;
  ArrayRef<const Expr *> Sources = argumentsOf(E);
  Arguments Values = evaluateArguments(M, Sources);
  // A copy that may be elided could leave the source and the result as one.
  if (E->getType()->isArrayType() || E->isElidable() ||
      Constructor->getParent()->getNumVBases())
    M.Unseen.call({E, Constructor, Address, Values});
  else
    call(M, E, Constructor, Address, Sources, Values);
}

/// It passes the current constructor's own parameters on.
void launchcheck::constructInherited(Machine &M, const Term *Address,
                                     const CXXInheritedCtorInitExpr *E) {
  const FunctionDecl *Own = M.Current->Trace->Function;
  CalleeFacts Facts = factsOf(M, E->getConstructor());
  const FunctionDecl *Definition = Facts.Definition;
  // The index has no such call, so a launch behind it would go unaccounted.
  if (!canFollow(M, Facts) || !Facts.IsHelper || E->inheritedFromVBase() ||
      Definition->isVariadic() ||
      Definition->getNumParams() != Own->getNumParams())
    return M.giveUp();
  Frame New;
  New.This = Address;
  for (auto [Parameter, Passed] :
       llvm::zip(Definition->parameters(), Own->parameters()))
    New.Variables[Parameter] = M.Current->Variables.lookup(Passed);
  runBody(M, Definition, E, New);
}

static void bindCaptures(Machine &M, const CXXRecordDecl *Closure) {
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Captures;
  FieldDecl *ThisField = nullptr;
  Closure->getCaptureFields(Captures, ThisField);
  auto Locate = [&](const FieldDecl *Field, bool Indirect) {
    const Term *Address = M.fieldOf(M.Current->This, Field);
    return Indirect ? M.load(Address, AddressType) : Address;
  };
  for (auto [Variable, Field] : Captures)
    M.Current->Variables[Variable] =
        Locate(Field, Field->getType()->isReferenceType());
  M.Current->This =
      ThisField ? Locate(ThisField, ThisField->getType()->isPointerType())
                : nullptr;
}

const Term *launchcheck::runBody(Machine &M, const FunctionDecl *Function,
                                 const Expr *Call, Frame &New) {
  const CallFrame *Caller = M.Current ? M.Current->Trace : nullptr;
  New.Trace = &M.Out.Frames.emplace_back(
      CallFrame{Caller, Function, Call, Caller ? Caller->Depth + 1 : 0});
  llvm::SaveAndRestore InCallee(M.Current, &New);
  const Path *Entry = M.S.Reached;
  size_t KillsAtEntry = M.kills(), AbortsAtEntry = M.aborts();
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function);
      Method && isLambdaCallOperator(Method) &&
      Method->getParent()->capture_size()) {
    if (!New.This || Method->isExplicitObjectMemberFunction())
      M.giveUp();
    else
      bindCaptures(M, Method->getParent());
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    runMemberInitializers(M, Constructor);
  execute(M, Function->getBody());
  if (!New.Gotos.empty())
    M.giveUp();

  TermType Type = M.typeOf(Function->getReturnType());
  const Term *Result = M.Terms.lost(Type);
  for (const auto &[Returned, Value] : llvm::reverse(New.Returns)) {
    const Term *Here;
    M.S = M.Store.merge(Returned, M.S, &Here);
    if (Value->type() == Type && !Function->getReturnType()->isVoidType())
      Result = M.Terms.select(Here, Value, Result);
  }
  if (M.Spent.Exhausted)
    M.S = {};
  if (M.S && M.kills() == KillsAtEntry)
    M.S.Reached = Entry;
  // Whichever way it takes, it returns once its loops end.
  else if (M.aborts() == AbortsAtEntry)
    M.markIncidental(Entry);
  return Result;
}

const Term *launchcheck::runOnInputs(Machine &M, const FunctionDecl *Function,
                                     const Expr *Call, ArgumentSource Given) {
  auto Argument = [&](const ParmVarDecl *Parameter, TermType Type) {
    const Term *Value = Given ? Given(M, Parameter) : nullptr;
    return Value ? Value
                 : M.Terms.unknown(Type, Origin::Input, nullptr, nullptr,
                                   Parameter);
  };
  Frame New;
  const Term *This = New.This = Argument(nullptr, AddressType);
  for (const ParmVarDecl *Parameter : Function->parameters()) {
    const Term *Value = Argument(Parameter, M.typeOf(Parameter->getType()));
    New.Variables[Parameter] =
        Parameter->getType()->isReferenceType() ? Value : M.newObject(Value);
    if (Function->isMain() && Parameter == Function->getParamDecl(0) &&
        Value->type() == IntType && isa<UnknownTerm>(Value))
      M.bound(Value, {llvm::APInt(32, 1), llvm::APInt::getSignedMinValue(32)});
  }
  const Term *Returned = runBody(M, Function, Call, New);
  const Term *Result = isa<CXXConstructorDecl>(Function) && This->hasAddress()
                           ? M.load(This, AggregateType)
                           : Returned;
  M.escape(Returned);
  return Result;
}
