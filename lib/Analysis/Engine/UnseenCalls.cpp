//===- UnseenCalls.cpp - Calls that are not followed ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// To a proof, such a call may do anything. A finding may choose its result only
// if it comes from outside: from another file, or from the program's input.
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace launchcheck;

static bool isStatus(QualType Type) {
  const EnumDecl *Enum = Type->getAsEnumDecl();
  return Enum && Enum->getIdentifier() &&
         (Enum->getName() == "cudaError" ||
          Enum->getName() == "cudaError_enum");
}

/// Each argument with its value. An operator's object is not among them.
static auto pairArguments(const Expr *Call, ArrayRef<const Term *> Values) {
  const auto *Construct = dyn_cast<CXXConstructExpr>(Call);
  ArrayRef<const Expr *> Sources =
      Construct ? ArrayRef<const Expr *>(Construct->getArgs(),
                                         Construct->getNumArgs())
                : ArrayRef<const Expr *>(cast<CallExpr>(Call)->getArgs(),
                                         cast<CallExpr>(Call)->getNumArgs());
  return llvm::to_vector(llvm::zip(Sources.take_back(Values.size()), Values));
}

/// The type that \p Argument lets a callee reach, or null.
static QualType targetOf(const Expr *Argument) {
  return Argument->isGLValue() ? Argument->getType()
                               : Argument->getType()->getPointeeType();
}

static bool isWritable(const Expr *Argument) {
  return !targetOf(Argument).isNull() && !targetOf(Argument).isConstQualified();
}

static bool isStandard(const FunctionDecl *F) {
  const DeclContext *Outermost = F;
  while (!Outermost->getParent()->getRedeclContext()->isTranslationUnit())
    Outermost = Outermost->getParent();
  return F->getBuiltinID() || Outermost->isStdNamespace();
}

/// Whether a standard function gives what no argument determines.
static bool isSourceOfInput(const FunctionDecl *F) {
  static const llvm::Regex Hint("scanf|fopen|fread|stream|getline|random|"
                                "distribution|clock|filesystem|thread");
  const auto *Class = dyn_cast<CXXRecordDecl>(F->getDeclContext());
  return F->getIdentifier() && !Class ? Hint.match(F->getName())
                                      : Class && Hint.match(Class->getName());
}

/// Whether a standard function copies from, or looks into, the program's input.
bool Interpreter::readsInput(const UnseenCall &C) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
  if (C.This && Method && !isa<CXXConstructorDecl>(Method) &&
      Method->getOverloadedOperator() != OO_Equal)
    return Presume.holdsInput(S, C.This);
  return llvm::any_of(pairArguments(C.Call, C.Values), [&](auto Argument) {
    auto [Source, Value] = Argument;
    return (Source->getType()->isPointerType() ||
            Source->getType()->isRecordType()) &&
           !isa<StringLiteral>(Source->IgnoreParenImpCasts()) &&
           Presume.holdsInput(S, Value);
  });
}

Origin Interpreter::originOf(const UnseenCall &C) {
  const FunctionDecl *Definition = nullptr;
  // A callback belongs to the library that calls it.
  const FunctionDecl *Owner = C.Callee ? C.Callee : Current->Trace->Function;
  if (Owner && isStandard(Owner))
    return isSourceOfInput(Owner) || readsInput(C) ? Origin::Opaque
                                                   : Origin::Computed;
  // The program's own code does what it does, not what a finding would need.
  bool IsOwn = false;
  if (!C.Callee)
    IsOwn = C.Target && !Presume.isFreePointer(C.Target);
  else if (isDispatched(C.Call, C.Callee))
    IsOwn = C.This && !Presume.holdsInput(S, C.This);
  else if (C.Callee->hasBody(Definition))
    IsOwn = cudaName(C.Callee).empty() && !isInLibrary(Definition);
  return IsOwn ? Origin::Imprecise : Origin::Opaque;
}

void Interpreter::presumeEffects(const UnseenCall &C, Origin From) {
  if (From == Origin::Imprecise)
    Presume.doubtAll(S);
  bool GoesDeeper =
      From == Origin::Computed ||
      (C.Callee && C.Callee->hasBody() && !isDispatched(C.Call, C.Callee));
  auto Hand = [&](const Term *Address, bool IsWritable) {
    if (GoesDeeper)
      Presume.doubtPointees(S, Address);
    if (IsWritable)
      Presume.handOver(S, Address, From);
  };
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
  if (C.This)
    Hand(C.This, !Method || !Method->isConst());
  for (auto [Source, Value] : pairArguments(C.Call, C.Values)) {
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
const Term *Interpreter::asAnsweredBefore(const UnseenCall &C,
                                          const Term *Answer) {
  if (!C.Callee || Answer->type() == AggregateType || Answer->isLost() ||
      Answer->is(Origin::Status) ||
      llvm::is_contained({"rand", "random"}, standardName(C.Callee)))
    return Answer;
  llvm::FoldingSetNodeID Question;
  Question.AddPointer(C.Callee->getCanonicalDecl());
  Question.AddPointer(C.This ? Presume.identityOf(C.This) : nullptr);
  for (auto [Source, Value] : pairArguments(C.Call, C.Values)) {
    // These have a new address each time.
    if (isa<StringLiteral, MaterializeTemporaryExpr>(
            Source->IgnoreParenImpCasts()) ||
        isa<MaterializeTemporaryExpr>(Source) || isPassedByAddress(Source))
      Source->Profile(Question, AST, /*Canonical=*/true);
    else
      Question.AddPointer(Presume.identityOf(Value));
  }
  return Terms.presuming(
      Answer, Presumed(Answers.try_emplace(Question, Answer).first->second));
}

const Term *Interpreter::newAllocation(const Expr *E) {
  const Term *Address = unknown(E, Origin::Opaque);
  Presume.doubt(S, Address);
  return Address;
}

static bool mayLeave(const Stmt *S, bool Always, unsigned Depth) {
  if (!S || isa<LambdaExpr>(S) ||
      (Always &&
       !isa<CompoundStmt, CallExpr, CXXThrowExpr, ExprWithCleanups>(S)))
    return false;
  const auto *Call = dyn_cast<CallExpr>(S);
  return isa<CXXThrowExpr>(S) ||
         (Call && mayNotReturn(Call->getDirectCallee(), Always, Depth + 1)) ||
         llvm::any_of(S->children(), [&](const Stmt *Child) {
           return mayLeave(Child, Always, Depth);
         });
}

bool launchcheck::mayNotReturn(const FunctionDecl *F, bool Always,
                               unsigned Depth) {
  constexpr unsigned Deepest = 3;
  return F && (F->isNoReturn() || (Depth < Deepest && !isInLibrary(F) &&
                                   mayLeave(F->getBody(), Always, Depth)));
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

const Term *Interpreter::callUnseen(const UnseenCall &C) {
  if (!S)
    return unknown(C.Call);
  const FunctionDecl *Callee = C.Callee;
  if (Callee && File.Calls.info(Callee).Relevant)
    Out.Skipped.insert(Callee->getCanonicalDecl());
  Arguments Passed(C.Values);
  if (C.This)
    Passed.push_back(C.This);
  const Term *Inputs = nullptr;
  for (const Term *Value : Passed) {
    const Term *Pointee = S.Certain.valueOf(Value);
    Inputs = Terms.pair(Pointee ? Pointee : Value, Inputs);
  }
  for (const Term *Value : Passed) {
    if (Value->hasAddress() &&
        !(Callee && (Callee->hasBody() || !cudaName(Callee).empty())))
      Out.HandedOut.push_back(Value);
    Store.escape(S, Value);
  }
  if (!Callee ||
      (!Callee->hasAttr<ConstAttr>() && !Callee->hasAttr<PureAttr>()))
    Store.forgetOutside(S);
  Origin From = originOf(C);
  presumeEffects(C, From);
  if (Callee && Callee->hasAttr<ReturnsTwiceAttr>())
    giveUp();
  if (endsProgram(C))
    kill();
  else if (mayNotReturn(Callee, /*Always=*/true))
    doubtPath();

  if (llvm::is_contained({"malloc", "calloc", "realloc", "aligned_alloc"},
                         standardName(Callee)))
    return newAllocation(C.Call);
  if (isStatus(C.Call->getType()) && !cudaName(Callee).empty())
    From = Origin::Status;
  else if (convertsInput(Callee))
    From = standardName(Callee) == "getenv" || readsInput(C) ? Origin::Input
                                                             : Origin::Computed;
  return asAnsweredBefore(
      C, Terms.unknown(typeOf(C.Call), From, C.Call,
                       From == Origin::Input ? nullptr : Inputs));
}
