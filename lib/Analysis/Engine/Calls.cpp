//===- Calls.cpp - Interprets calls ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace launchcheck;

Interpreter::Arguments
Interpreter::evaluateArguments(ArrayRef<const Expr *> Expressions) {
  Arguments Values;
  for (const Expr *E : Expressions)
    Values.push_back(isPassedByAddress(E) ? temporary(E) : evaluate(E));
  return Values;
}

bool launchcheck::isDispatched(const Expr *E, const FunctionDecl *Callee) {
  const auto *Call = dyn_cast<CallExpr>(E);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (!Call || !Method)
    return false;
  const auto *Member = dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParens());
  return Method->isVirtual() && !Method->hasAttr<FinalAttr>() &&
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
  if (Call->isUnevaluatedBuiltinCall(AST) ||
      llvm::is_contained<unsigned>(
          {Builtin::BI__builtin_assume, Builtin::BI__assume},
          Call->getBuiltinCallee()))
    return unknown(Call);

  if (const Term *Result = modelOutputCall(Call))
    return Result;

  ArrayRef<const Expr *> Sources(Call->getArgs(), Call->getNumArgs());
  const Term *This = nullptr, *Target = nullptr;
  if (Callee && Member) {
    This = isPassedByAddress(Member->getBase()) ? temporary(Member->getBase())
                                                : evaluate(Member->getBase());
  } else if (!Callee ||
             !isa<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts())) {
    Target = evaluate(Call->getCallee())->canonical();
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
  if (!Callee || isDispatched(Call, Callee) || isa<CXXDestructorDecl>(Callee))
    return callUnseen({Call, Callee, This, Values, Target});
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
      effectOfAttributes(Definition) == AttributeEffect::Unknown ||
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
  if (File.CostlyHelpers.contains(Definition) || Callee->isNoReturn() ||
      !cudaName(Callee).empty() ||
      (isInLibrary(Definition) && !Definition->isConstexpr() &&
       !carriesValues(Definition) && File.Calls.info(Callee).Size > SmallBody))
    return nullptr;
  return Definition;
}

const Term *Interpreter::call(const Expr *Call, const FunctionDecl *Callee,
                              const Term *This, ArrayRef<const Expr *> Sources,
                              const Arguments &Values) {
  const FunctionDecl *Definition = S ? bodyToFollow(Callee) : nullptr;
  if (!Definition ||
      (Definition->isVariadic() ? Definition->getNumParams() > Values.size()
                                : Definition->getNumParams() != Values.size()))
    return callUnseen({Call, Callee, This, Values});
  // What va_arg gives is unknown.
  for (const Term *Value : llvm::drop_begin(Values, Definition->getNumParams()))
    Store.escape(S, Value);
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
    if (IsHelper && isInLibrary(Definition)) {
      S.Reached = Out.Paths.markIncidental(S.Reached, Before.Reached);
      Result = libraryResult(Result, Call, Callee);
    }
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
  return callUnseen({Call, Callee, This, Values});
}

const Term *Interpreter::libraryResult(const Term *Result, const Expr *Call,
                                       const FunctionDecl *Callee) {
  if (Result->constant() || !Result->type().isInteger())
    return Result;
  if (Result->type() == BoolType && Callee->getIdentifier() &&
      Callee->getName() == "empty")
    return Presume.presumeIfComputed(Result, false);
  // An input is named by the user's call, not by what the library calls it.
  return isa<CastTerm, UnknownTerm>(Result->canonical())
             ? named(Result, Callee, Call)
             : Result;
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
      Method && isLambdaCallOperator(Method) &&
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
  const Term *Result = Terms.lost(Type);
  for (const auto &[Returned, Value] : llvm::reverse(New.Returns)) {
    const Term *Here;
    S = Store.merge(Returned, S, &Here);
    if (Value->type() == Type && !Function->getReturnType()->isVoidType())
      Result = Terms.select(Here, Value, Result);
  }
  if (Exhausted)
    S = {};
  if (S && Kills == KillsAtEntry)
    S.Reached = Entry;
  return Result;
}
