//===- UnseenCalls.cpp - Calls that are not followed ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/UnseenCalls.h"
#include "Engine/Calls.h"
#include "Engine/Machine.h"
#include "Engine/Outside.h"
#include "Source/Accesses.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace launchcheck;

/// Each argument with its value. An operator's object is not among them.
static auto pairArguments(const UnseenCall &C) {
  return llvm::to_vector(
      llvm::zip(argumentsOf(C.Call).take_back(C.Values.size()), C.Values));
}

/// The type that \p Argument lets a callee reach, or null.
static QualType targetOf(const Expr *Argument) {
  return Argument->isGLValue() ? Argument->getType()
                               : Argument->getType()->getPointeeType();
}

static bool isWritable(const Expr *Argument) {
  return !targetOf(Argument).isNull() && !targetOf(Argument).isConstQualified();
}

/// Whether nothing in such an object can be written through a constant.
static bool isDeeplyConstant(QualType Type) {
  const CXXRecordDecl *Record =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return !Type->isVoidType() &&
         (!Record || (Record->hasDefinition() && !Record->hasMutableFields() &&
                      !Record->isPolymorphic()));
}

/// Whether the callee cannot write what it is given at \p Position, where its
/// object comes last. One that can give an answer may be judging the value.
static bool onlyReads(const UnseenCall &C, const FunctionTraits &Traits,
                      size_t Position) {
  if (!C.Callee || C.Callee->isVariadic())
    return false;
  const auto *Method = C.This ? dyn_cast<CXXMethodDecl>(C.Callee) : nullptr;
  ArrayRef<const Expr *> Sources =
      argumentsOf(C.Call).take_back(C.Values.size());
  if (!Traits.IsDriverInterface && !C.Callee->getBuiltinID() &&
      (!C.Callee->getReturnType()->isVoidType() ||
       (Method && !Method->isConst()) || llvm::any_of(Sources, isWritable)))
    return false;
  if (Position >= Sources.size())
    return Method && Method->isConst() &&
           isDeeplyConstant(Method->getFunctionObjectParameterType());
  // A conversion to a base or to void does not change what the object is.
  QualType Target = targetOf(Sources[Position]),
           Object = targetOf(Sources[Position]->IgnoreParenCasts());
  return !Target.isNull() && Target.isConstQualified() && !Object.isNull() &&
         isDeeplyConstant(Object);
}

/// Whether the call copies from, or looks into, the program's input.
static bool readsInput(Machine &M, const UnseenCall &C) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
  if (C.This && Method && !isa<CXXConstructorDecl>(Method) &&
      Method->getOverloadedOperator() != OO_Equal)
    return M.Presume.holdsInput(M.S, C.This);
  return llvm::any_of(pairArguments(C), [&](auto Argument) {
    auto [Source, Value] = Argument;
    return (Source->getType()->isPointerType() ||
            Source->getType()->isRecordType()) &&
           !isa<StringLiteral>(Source->IgnoreParenImpCasts()) &&
           M.Presume.holdsInput(M.S, Value);
  });
}

/// What a finding may assume of the call's result, and of what it writes.
static Origin originOf(Machine &M, const UnseenCall &C) {
  const FunctionDecl *Definition = nullptr;
  // A callback belongs to the library that calls it.
  const FunctionDecl *Owner = C.Callee ? C.Callee : M.Current->Trace->Function;
  if (std::optional<Origin> Effects = M.File.Models.traits(Owner).Effects)
    return Effects == Origin::Computed && readsInput(M, C) ? Origin::Opaque
                                                           : *Effects;
  // The program's own code does what it does, not what a finding would need.
  bool IsOwn = false;
  if (!C.Callee)
    IsOwn = C.Target && !M.Presume.isFreePointer(C.Target);
  else if (isDispatched(C.Call, C.Callee))
    IsOwn = C.This && !M.Presume.holdsInput(M.S, C.This);
  else if (C.Callee->hasBody(Definition))
    IsOwn = !M.File.Models.traits(C.Callee).IsDriverInterface &&
            !isInLibrary(Definition);
  return IsOwn ? Origin::Imprecise : Origin::Opaque;
}

/// As findDevice() does.
static bool reportsOnOutside(Machine &M, const UnseenCall &C) {
  return C.Callee && C.Call->getType()->isIntegralOrEnumerationType() &&
         !isDispatched(C.Call, C.Callee) &&
         asksOutside(C.Callee->getBody(), M.File);
}

/// To write to it is undefined, whatever the cast.
static bool isInConstant(const Expr *Argument, const ASTContext &AST) {
  bool Indexed = false;
  const VarDecl *Variable = baseVariable(Argument, AST, Indexed);
  return Variable && !Variable->getType()->isPointerType() &&
         Variable->getType().isConstant(AST);
}

/// A library is trusted not to cast const away. The program's own code may.
static void noteLent(Machine &M, const UnseenCall &C, bool IsLibrary) {
  if (C.Callee && !isDispatched(C.Call, C.Callee) &&
      (IsLibrary || C.Callee->hasBody()))
    return;
  auto Lend = [&](const Term *Address, const Expr *Source) {
    if (!Source || !isInConstant(Source, M.AST))
      forEachAddress(Address, [&](const Term *Object) {
        M.Presume.lend(M.S, Object, C.Call);
      });
  };
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
  const auto *Member = dyn_cast<CXXMemberCallExpr>(C.Call);
  if (C.This && Method && Method->isConst())
    Lend(C.This, Member ? Member->getImplicitObjectArgument() : nullptr);
  for (auto [Source, Value] : pairArguments(C))
    if (!targetOf(Source).isNull() && !isWritable(Source))
      Lend(Value, Source);
}

static void presumeEffects(Machine &M, const UnseenCall &C, Origin From) {
  if (From == Origin::Imprecise)
    M.invalidateAll();
  bool GoesDeeper =
      From == Origin::Computed ||
      (C.Callee && C.Callee->hasBody() && !isDispatched(C.Call, C.Callee));
  auto Hand = [&](const Term *Address, bool IsWritable) {
    if (GoesDeeper)
      M.Presume.invalidatePointees(M.S, Address);
    if (IsWritable)
      M.Store.handOver(M.S, Address, From, C.Call);
  };
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
  if (C.This)
    Hand(C.This, !Method || !Method->isConst());
  for (auto [Source, Value] : pairArguments(C)) {
    const Term *Address = Value->canonical();
    // A pointer to an element leads to the others, unless it is "&a[i]".
    if (const MemberTerm *Element = asElement(Address);
        Element && !Source->isGLValue() &&
        !isa<UnaryOperator>(Source->IgnoreParenCasts()))
      Address = Element->base();
    Hand(Address, isWritable(Source));
  }
}

/// A question that is asked again is presumed to get the same answer, so that a
/// check of "t.size(0)" covers its next use.
const Term *UnseenCalls::asAnsweredBefore(const UnseenCall &C,
                                          const Term *Answer) {
  if (!C.Callee || Answer->isLost() ||
      (Answer->type() == AggregateType &&
       !M.File.Models.traits(C.Callee).IsOpaque))
    return Answer;
  llvm::FoldingSetNodeID Question;
  Question.AddPointer(C.Callee->getCanonicalDecl());
  Question.AddPointer(C.This ? M.Presume.identityOf(C.This) : nullptr);
  for (auto [Source, Value] : pairArguments(C)) {
    // These have a new address each time.
    if (isa<StringLiteral, MaterializeTemporaryExpr>(
            Source->IgnoreParenImpCasts()) ||
        isa<MaterializeTemporaryExpr>(Source) || isPassedByAddress(Source))
      Source->Profile(Question, M.AST, /*Canonical=*/true);
    else
      Question.AddPointer(M.Presume.identityOf(Value));
  }
  return M.Terms.presuming(
      Answer, Presumed(Answers.try_emplace(Question, Answer).first->second));
}

const Term *UnseenCalls::allocation(const Expr *E) {
  const Term *Address = M.unknown(E, Origin::Opaque);
  M.Presume.invalidate(M.S, Address);
  return Address;
}

static bool endsProgram(const UnseenCall &C) {
  if (C.Callee)
    return C.Callee->isNoReturn() || C.Callee->isAnalyzerNoReturn();
  QualType Pointee =
      cast<CallExpr>(C.Call)->getCallee()->getType()->getPointeeType();
  const auto *Signature =
      Pointee.isNull() ? nullptr : Pointee->getAs<FunctionType>();
  return Signature && Signature->getNoReturnAttr();
}

/// As in "require(n <= 1024)", where n is 2048.
static bool looksLikeFailedCheck(const UnseenCall &C) {
  return C.Call->getType()->isVoidType() &&
         llvm::any_of(C.Values, [](const Term *Value) {
           return isa<BinaryTerm>(Value) && Value->type() == BoolType &&
                  Value->constant() == 0;
         });
}

static bool holdsPointer(QualType Type) {
  const CXXRecordDecl *Record =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition())
    return !Type->getBaseElementTypeUnsafe()->getPointeeType().isNull();
  auto Holds = [](const auto &Part) { return holdsPointer(Part.getType()); };
  return llvm::any_of(Record->bases(), Holds) ||
         llvm::any_of(llvm::make_pointee_range(Record->fields()), Holds);
}

/// Records what a kernel's call may do to flat memory. A library that is given
/// a reference stays within that object.
static void traceCall(Machine &M, const UnseenCall &C, bool IsLibrary) {
  bool MayGoAnywhere = !IsLibrary && C.Call->getType()->isVoidType();
  auto Give = [&](const Term *Address, QualType Target, bool IsReference,
                  const Expr *Source) {
    MayGoAnywhere |= holdsPointer(Target);
    M.noteAccess(!IsLibrary || !IsReference  ? AccessKind::Unseen
                 : Target.isConstQualified() ? AccessKind::Read
                                             : AccessKind::Write,
                 Address, Target, Source);
  };
  if (const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
      C.This && Method && Method->isInstance())
    Give(C.This, Method->getFunctionObjectParameterType(), true, C.Call);
  for (auto [Source, Value] : pairArguments(C))
    if (Source->getType()->isRecordType() && Source->isPRValue())
      MayGoAnywhere |= holdsPointer(Source->getType());
    else if (!targetOf(Source).isNull() &&
             !isa<StringLiteral, PredefinedExpr>(Source->IgnoreParenImpCasts()))
      Give(Value, targetOf(Source), Source->isGLValue(), Source);
  if (MayGoAnywhere)
    M.noteAccess(AccessKind::Unseen, M.Terms.lost(AddressType), {}, C.Call);
}

static UnseenFunction factsOfUnseen(Machine &M, const FunctionDecl *Callee) {
  auto [It, IsNew] = M.File.Unseen.try_emplace(Callee);
  if (IsNew && Callee)
    It->second = {Callee->getBuiltinID() ||
                      isInLibrary(Callee->getCanonicalDecl()) ||
                      M.File.Models.traits(Callee).IsDriverInterface,
                  mayNotReturn(Callee, /*Always=*/true)};
  return It->second;
}

static void noteArguments(Machine &M, const UnseenCall &C, bool IsLibrary) {
  if (M.trace())
    return traceCall(M, C, IsLibrary);
  auto &Noted = M.Out.UnseenCalls;
  if (Noted.empty() || Noted.back().Reached != M.S.Reached)
    Noted.push_back({M.S.Reached, M.Out.Visits.size(), nullptr});
  if (!IsLibrary)
    for (auto [Source, Value] : pairArguments(C))
      if (Source->getType()->isIntegerType())
        Noted.push_back({M.S.Reached, M.Out.Visits.size(),
                         Source->isGLValue()
                             ? M.load(Value, M.typeOf(Source->getType()))
                             : Value});
}

const Term *UnseenCalls::call(const UnseenCall &C) {
  if (!M.S)
    return M.unknown(C.Call);
  const FunctionDecl *Callee = C.Callee;
  FunctionTraits Traits = M.File.Models.traits(Callee);
  if (Callee && M.File.Calls.info(Callee).Relevant)
    M.Out.Skipped.insert(Callee->getCanonicalDecl());
  M.Lambdas.noteUse(C, std::nullopt);
  UnseenFunction Facts = factsOfUnseen(M, Callee);
  noteArguments(M, C, Facts.IsLibrarys);
  Arguments Passed(C.Values);
  if (C.This)
    Passed.push_back(C.This);
  const Term *Inputs = nullptr;
  for (const Term *Value : Passed) {
    const Term *Pointee = M.S.Certain.valueOf(Value);
    Inputs = M.Terms.pair(Pointee ? Pointee : Value, Inputs);
  }
  for (auto [Position, Value] : llvm::enumerate(Passed)) {
    if (Value->hasAddress() &&
        !(Callee && (Callee->hasBody() || Traits.IsDriverInterface)))
      M.Out.HandedOut.push_back(Value);
    M.Store.escape(M.S, Value,
                   Value->hasAddress() && onlyReads(C, Traits, Position));
  }
  if (!Callee ||
      (!Callee->hasAttr<ConstAttr>() && !Callee->hasAttr<PureAttr>()))
    M.forgetOutside();
  Origin From = originOf(M, C);
  presumeEffects(M, C, From);
  noteLent(M, C, Facts.IsLibrarys);
  if (Callee && Callee->hasAttr<ReturnsTwiceAttr>())
    M.giveUp();
  if (endsProgram(C))
    M.kill();
  else if (Facts.MayNeverReturn || looksLikeFailedCheck(C))
    M.assumeUnknownCondition();
  else if (Traits.ChecksArguments && From == Origin::Computed)
    M.assumeCheckPasses(M.Terms.unknown(BoolType, From, C.Call));

  if (C.Foreseen)
    return asAnsweredBefore(C, C.Foreseen);
  using Returns = FunctionTraits::Returns;
  if (Traits.Result == Returns::Allocation)
    return allocation(C.Call);
  if (Traits.Result == Returns::Status)
    From = Origin::Status;
  else if (Traits.Result == Returns::Input)
    From = Origin::Input;
  else if (Traits.Result == Returns::ConvertedInput)
    From = readsInput(M, C) ? Origin::Input : Origin::Computed;
  else if (From == Origin::Imprecise && reportsOnOutside(M, C))
    From = Origin::Computed;
  const Term *Result = M.Terms.unknown(
      M.typeOf(C.Call), From, C.Call, From == Origin::Input ? nullptr : Inputs);
  return From == Origin::Status || Traits.Result == Returns::Fresh
             ? Result
             : asAnsweredBefore(C, Result);
}
