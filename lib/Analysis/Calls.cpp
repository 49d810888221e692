//===- Calls.cpp - Interprets calls ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace launchcheck;

static bool isPassedByAddress(const Expr *Argument) {
  return Argument->isPRValue() && Argument->getType()->isRecordType();
}

Interpreter::Arguments
Interpreter::evaluateArguments(ArrayRef<const Expr *> Expressions) {
  Arguments Values;
  for (const Expr *E : Expressions)
    Values.push_back(isPassedByAddress(E) ? temporary(E) : evaluate(E));
  return Values;
}

static bool isDispatched(const CallExpr *Call, const CXXMethodDecl *Method) {
  const auto *Member = dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParens());
  return Method && Method->isVirtual() && !Method->hasAttr<FinalAttr>() &&
         !Method->getParent()->hasAttr<FinalAttr>() &&
         !(Member && Member->hasQualifier());
}

const Term *Interpreter::evaluateCall(const CallExpr *Call) {
  if (const auto *Site = File.Calls.Sites.find(Call);
      Site != File.Calls.Sites.end())
    return evaluateLaunch(Site->second);
  const FunctionDecl *Callee = Call->getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const auto *Member =
      dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParenImpCasts());
  if (isa<CUDAKernelCallExpr>(Call) ||
      (isa<CXXMemberCallExpr>(Call) && !Member) ||
      isa<CXXPseudoDestructorExpr>(Call->getCallee()->IgnoreParens()))
    return evaluateOther(Call);
  // These builtins do not evaluate their arguments.
  if (Call->isUnevaluatedBuiltinCall(AST) || libraryName(Callee) == "assume")
    return unknown(Call);

  if (const Term *Result = modelOutputCall(Call))
    return Result;

  ArrayRef<const Expr *> Sources(Call->getArgs(), Call->getNumArgs());
  const Term *This = nullptr;
  if (Callee && Member) {
    This = isPassedByAddress(Member->getBase()) ? temporary(Member->getBase())
                                                : evaluate(Member->getBase());
  } else if (!Callee ||
             !isa<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts())) {
    const Term *Target = evaluate(Call->getCallee())->Canonical;
    if (Target->Kind == Term::Function)
      Callee = cast<FunctionDecl>(Target->Decl);
  }
  Arguments Values;
  if (Method && isa<CXXOperatorCallExpr>(Call) &&
      !Method->isExplicitObjectMemberFunction()) {
    // An assignment's right side comes first.
    const Expr *Object = Sources.consume_front();
    bool Assigns = cast<CXXOperatorCallExpr>(Call)->isAssignmentOp();
    if (Assigns)
      Values = evaluateArguments(Sources);
    This = evaluateArguments(Object).front();
    if (!Assigns)
      Values = evaluateArguments(Sources);
  } else {
    Values = evaluateArguments(Sources);
  }

  if (Method && This && Method->isTrivial() &&
      (Method->isCopyAssignmentOperator() ||
       Method->isMoveAssignmentOperator())) {
    Store.store(S, This, read(Sources[0], Values[0]));
    return This;
  }
  if (const Term *Result = modelCall(Call, Values))
    return Result;
  if (isDispatched(Call, Method) || isa_and_nonnull<CXXDestructorDecl>(Method))
    return callUnseen(Call, Callee, This, Values);
  return call(Call, Callee, This, Sources, Values);
}

/// Whether \p F is part of a standard class that only carries values.
static bool carriesValues(const FunctionDecl *F) {
  const auto *Class = dyn_cast<CXXRecordDecl>(F->getDeclContext());
  return Class && Class->isInStdNamespace() && Class->getIdentifier() &&
         llvm::any_of(std::array{"pair", "tuple", "optional"},
                      [&](StringRef Name) {
                        return Class->getName().contains_insensitive(Name);
                      });
}

const FunctionDecl *
Interpreter::bodyToFollow(const FunctionDecl *Callee) const {
  const FunctionDecl *Definition = nullptr;
  if (!Callee || !Callee->hasBody(Definition) || Definition->isInvalidDecl() ||
      Definition->isVariadic() || Definition->isWeak() ||
      Definition->isDependentContext() ||
      Current->Trace->Depth >= budget::CallDepth || variesByTarget(Definition))
    return nullptr;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Definition);
      Method && Method->isLambdaStaticInvoker())
    return nullptr;
  if (File.Calls.info(Callee).Relevant) {
    for (const CallFrame *Active = Current->Trace; Active;
         Active = Active->Caller)
      if (Active->Function == Definition)
        return nullptr;
    return Definition;
  }
  // Of a library, what computes sizes is constexpr, or as small as it.
  constexpr unsigned SmallBody = 24;
  bool InLibrary =
      AST.getSourceManager().isInSystemHeader(Definition->getLocation());
  if (File.CostlyHelpers.contains(Definition) || Callee->isNoReturn() ||
      libraryName(Callee).starts_with("cuda") ||
      (InLibrary && !Definition->isConstexpr() && !carriesValues(Definition) &&
       File.Calls.info(Callee).Size > SmallBody))
    return nullptr;
  return Definition;
}

const Term *Interpreter::call(const Expr *Call, const FunctionDecl *Callee,
                              const Term *This, ArrayRef<const Expr *> Sources,
                              const Arguments &Values) {
  const FunctionDecl *Definition = S ? bodyToFollow(Callee) : nullptr;
  if (!Definition || Definition->getNumParams() != Values.size())
    return callUnseen(Call, Callee, This, Values);
  State Before = S;
  Frame New;
  New.This = This;
  for (auto [Parameter, Source, Value] :
       llvm::zip(Definition->parameters(), Sources, Values))
    New.Variables[Parameter] =
        Parameter->getType()->isReferenceType() || isPassedByAddress(Source)
            ? Value
            : newObject(named(Value, Parameter, Source));

  bool IsHelper = !File.Calls.info(Callee).Relevant;
  size_t Visits = Out.Visits.size();
  uint64_t Start = Steps, OuterLimit = StepLimit;
  if (IsHelper)
    StepLimit = std::min(StepLimit, Steps + budget::StepsPerHelper);
  const Term *Result = runBody(Definition, Call, New);
  StepLimit = OuterLimit;
  if (!Exhausted) {
    Out.FollowedCalls.insert(Call);
    // What a library requires of its arguments holds in any ordinary run.
    if (IsHelper &&
        AST.getSourceManager().isInSystemHeader(Definition->getLocation()))
      Store.markIncidental(S, Before.Reached);
    if (Callee->isNoReturn())
      kill();
    return Result;
  }
  if (Steps > StepLimit || Terms.lostAddress())
    return Result;
  // The callee alone was too much, so the caller goes on without it.
  if (IsHelper && (Steps - Start >= budget::StepsPerHelper ||
                   Nesting < budget::Nesting / 2))
    File.CostlyHelpers.insert(Definition);
  Exhausted = false;
  Out.Visits.resize(Visits);
  S = Before;
  return callUnseen(Call, Callee, This, Values);
}

static bool isStatus(QualType Type) {
  const EnumDecl *Enum = Type->getAsEnumDecl();
  return Enum && Enum->getIdentifier() &&
         (Enum->getName() == "cudaError" ||
          Enum->getName() == "cudaError_enum");
}

/// The arguments of a call or construction, from the last to the first.
static auto lastArguments(const Expr *Call) {
  const auto *Construct = dyn_cast<CXXConstructExpr>(Call);
  return llvm::reverse(
      Construct ? ArrayRef<const Expr *>(Construct->getArgs(),
                                         Construct->getNumArgs())
                : ArrayRef<const Expr *>(cast<CallExpr>(Call)->getArgs(),
                                         cast<CallExpr>(Call)->getNumArgs()));
}

Origin Interpreter::presumeEffects(const Expr *Call, const FunctionDecl *Callee,
                                   const Term *This, const Arguments &Values) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const FunctionDecl *Definition = nullptr;
  bool HasBody =
      Callee && Callee->hasBody(Definition) &&
      !(isa<CallExpr>(Call) && isDispatched(cast<CallExpr>(Call), Method));
  // The program's own code does what it does, not what a finding would need.
  bool IsOwn =
      HasBody && libraryName(Callee).empty() &&
      !AST.getSourceManager().isInSystemHeader(Definition->getLocation());
  Origin From = IsOwn ? Origin::Imprecise : Origin::Opaque;
  if (IsOwn)
    Store.doubtAll(S);
  auto Hand = [&](const Term *Address, bool IsWritable) {
    if (HasBody)
      Store.doubtPointees(S, Address);
    if (IsWritable)
      Store.handOver(S, Address, From);
  };
  if (This)
    Hand(This, !Method || !Method->isConst());
  for (auto [Source, Value] :
       llvm::zip(lastArguments(Call), llvm::reverse(Values))) {
    QualType Target = Source->isGLValue() ? Source->getType()
                                          : Source->getType()->getPointeeType();
    const Term *Address = Value->Canonical;
    // A pointer to an element leads to the others, unless it is "&a[i]".
    if (Address->Kind == Term::Member && Address->Ops[1]->Type == IndexType &&
        !Source->isGLValue() && !isa<UnaryOperator>(Source->IgnoreParenCasts()))
      Address = Address->Ops[0];
    Hand(Address, !Target.isNull() && !Target.isConstQualified());
  }
  return From;
}

const Term *Interpreter::callUnseen(const Expr *Call,
                                    const FunctionDecl *Callee,
                                    const Term *This, const Arguments &Values) {
  if (!S)
    return unknown(Call);
  if (Callee && File.Calls.info(Callee).Relevant)
    Out.Skipped.insert(Callee->getCanonicalDecl());
  Arguments Passed = Values;
  if (This)
    Passed.push_back(This);
  const Term *Inputs = nullptr;
  for (const Term *Value : Passed) {
    const Term *const *Pointee =
        Value->Kind == Term::Object ? S.Values.lookup(Value) : nullptr;
    Inputs = Terms.pair(Pointee && *Pointee ? *Pointee : Value, Inputs);
  }
  for (const Term *Value : Passed)
    Store.escape(S, Value);
  if (!Callee ||
      (!Callee->hasAttr<ConstAttr>() && !Callee->hasAttr<PureAttr>()))
    Store.forgetOutside(S);
  Origin From = presumeEffects(Call, Callee, This, Values);
  if (Callee && Callee->hasAttr<ReturnsTwiceAttr>())
    giveUp();
  const auto *Indirect = dyn_cast<CallExpr>(Call);
  QualType Pointee = Indirect && !Callee
                         ? Indirect->getCallee()->getType()->getPointeeType()
                         : QualType();
  const auto *Signature =
      Pointee.isNull() ? nullptr : Pointee->getAs<FunctionType>();
  if ((Callee && (Callee->isNoReturn() || Callee->isAnalyzerNoReturn())) ||
      (Signature && Signature->getNoReturnAttr()))
    kill();
  return Terms.unknown(typeOf(Call),
                       isStatus(Call->getType()) &&
                               libraryName(Callee).starts_with("cu")
                           ? Origin::Status
                           : From,
                       Call, Inputs);
}

void Interpreter::bindCaptures(const CXXRecordDecl *Closure) {
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Captures;
  FieldDecl *ThisField = nullptr;
  Closure->getCaptureFields(Captures, ThisField);
  auto Locate = [&](const FieldDecl *Field, bool Indirect) {
    const Term *Address = fieldOf(Current->This, Field);
    return Indirect ? Store.load(S, Address, PointerType) : Address;
  };
  for (auto [Variable, Field] : Captures)
    Current->Variables[Variable] =
        Locate(Field, Field->getType()->isReferenceType());
  Current->This = ThisField
                      ? Locate(ThisField, ThisField->getType()->isPointerType())
                      : nullptr;
}

const Term *Interpreter::runBody(const FunctionDecl *Function, const Expr *Call,
                                 Frame &New) {
  const CallFrame *Caller = Current ? Current->Trace : nullptr;
  New.Trace = &Out.Frames.emplace_back(
      CallFrame{Caller, Function, Call, Caller ? Caller->Depth + 1 : 0});
  llvm::SaveAndRestore InCallee(Current, &New);
  const Path *Entry = S.Reached;
  size_t KillsAtEntry = Kills;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function);
      Method && Method->getParent()->isLambda() &&
      Method->getParent()->capture_size()) {
    if (!New.This || Method->isExplicitObjectMemberFunction())
      giveUp();
    else
      bindCaptures(Method->getParent());
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    runMemberInitializers(Constructor);
  execute(Function->getBody());
  if (!New.Gotos.empty())
    giveUp();

  TermType Type = typeOf(Function->getReturnType());
  const Term *Result = Terms.unknown(Type, Origin::Imprecise);
  for (const auto &[Returned, Value] : llvm::reverse(New.Returns)) {
    const Term *Here;
    S = Store.merge(Returned, S, &Here);
    if (Value->Type == Type && !Function->getReturnType()->isVoidType())
      Result = Terms.select(Here, Value, Result);
  }
  if (Exhausted)
    S = {};
  if (S && Kills == KillsAtEntry)
    S.Reached = Entry;
  return Result;
}
