//===- Place.cpp - The line that a finding goes on ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verdicts/Place.h"
#include "Source/Callees.h"
#include "Source/KernelFacts.h"
#include "Source/Libraries.h"
#include "launchcheck/Rules/Text.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;
using namespace launchcheck;

static constexpr unsigned MostCallNotes = 6;

/// The innermost call that the user wrote, if the launch is in a library.
static const CallFrame *usersCall(const Visit &V, const FileContext &File) {
  if (V.Site->InLibrary)
    for (const CallFrame *Frame = V.Stack; Frame; Frame = Frame->Caller)
      if (Frame->Call && File.Calls.Users.holds(Frame->Call->getBeginLoc()))
        return Frame;
  return nullptr;
}

UsersLaunch launchcheck::usersLaunch(const Visit &V, const FileContext &File) {
  const CallFrame *Entered = usersCall(V, File);
  return {V.Site, Entered ? Entered->Call : nullptr};
}

Diagnosis launchcheck::placeDiagnosis(Rule Id, const Visit &V, Operand Part,
                                      int Axis, const FileContext &File) {
  const SourceManager &SM = File.AST.getSourceManager();
  const Expr *Argument = V.Site->operand(Part, Axis);
  SourceLocation Launch = V.Site->Call->getBeginLoc();
  // One line stands for the launch, in every finding and NOLINT comment.
  bool OnFirstLine =
      Argument && SM.getExpansionLineNumber(Argument->getBeginLoc()) ==
                      SM.getExpansionLineNumber(Launch);
  Diagnosis D{Id, OnFirstLine ? Argument->getBeginLoc() : Launch,
              (Argument ? Argument : V.Site->Call)->getSourceRange()};
  D.Part = Part;
  D.Axis = Axis;
  if (!V.Site->InLibrary) {
    D.Mends = {Id, Part, Axis};
    D.Anchor = V.Site->anchor();
    return D;
  }

  const FunctionDecl *Within = V.Site->Within;
  const CallFrame *Entered = usersCall(V, File);
  // What a library got wrong by itself is nothing that its user can mend. Its
  // authors can, and they do not include it as a system header.
  if (!Within || !Entered ||
      (Argument && !Within->isTemplateInstantiation() &&
       Argument->isEvaluatable(File.AST)))
    return isInLibrary(Launch, SM) || !ruleInfo(Id).isOnByDefault()
               ? Diagnosis{Id}
               : D;

  D.LaunchLoc = std::exchange(D.Loc, Entered->Call->getBeginLoc());
  D.Range = Entered->Call->getSourceRange();
  unsigned Calls = V.Stack->Depth - Entered->Depth + 1;
  D.Notes.push_back(
      {Launch, concat("launched here, ", Calls, Calls == 1 ? " call" : " calls",
                      " down, in '", kernelName(Within), "'")});
  return D;
}

static std::string describeFunction(const FunctionDecl *F) {
  F = outsideLambdas(F);
  return isLambdaCallOperator(F) ? "a lambda" : "'" + kernelName(F) + "'";
}

void launchcheck::addContextNotes(Diagnosis &D, const Visit &V,
                                  const FileContext &File) {
  unsigned Count = 0;
  for (const CallFrame *Frame = V.Stack;
       Frame && Frame->Function && Count < MostCallNotes;
       Frame = Frame->Caller) {
    SourceLocation Loc = Frame->Call
                             ? Frame->Call->getBeginLoc()
                             : Frame->Function->getPointOfInstantiation();
    // A dispatch macro's lambdas are a part of the function that has them.
    bool IsInline = Frame->Call &&
                    Frame->Function != outsideLambdas(Frame->Function) &&
                    outsideLambdas(Frame->Function) ==
                        outsideLambdas(Frame->Caller->Function);
    if (Loc == D.Loc || IsInline || !File.Calls.Users.holds(Loc))
      continue;
    ++Count;
    if (Frame->Call)
      D.Notes.push_back(
          {Loc, concat("in the call to ", describeFunction(Frame->Function),
                       " from ", describeFunction(Frame->Caller->Function))});
    else
      D.Notes.push_back({Loc, "in the instantiation of " +
                                  describeFunction(Frame->Function)});
  }
}
