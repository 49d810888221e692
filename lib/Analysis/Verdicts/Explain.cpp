//===- Explain.cpp - Where a finding goes, and its notes ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verdicts/Explain.h"
#include "Source/KernelFacts.h"
#include "launchcheck/Rules/Text.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/bit.h"

using namespace clang;
using namespace launchcheck;

static constexpr unsigned MostValueNotes = 6;
static constexpr unsigned MostCallNotes = 10;

StringRef launchcheck::shortText(const Expr *E, const ASTContext &Context) {
  constexpr size_t Longest = 60;
  StringRef Text =
      Lexer::getSourceText(CharSourceRange::getTokenRange(E->getSourceRange()),
                           Context.getSourceManager(), Context.getLangOpts());
  return Text.size() <= Longest && !Text.contains('\n') ? Text : "";
}

static bool isUsers(SourceLocation Loc, const SourceManager &SM) {
  return Loc.isValid() && !isInLibrary(Loc, SM);
}

/// For example "shape.rows", for a part of a parameter.
static std::string partName(const Term *T) {
  if (T->Kind == Term::Member) {
    std::string Whole = partName(T->Ops[0]);
    return Whole.empty() || !T->Ops[1]->Decl
               ? ""
               : concat(Whole, '.', T->Ops[1]->Decl->getNameAsString());
  }
  if (T->Decl)
    return T->Decl->getNameAsString();
  const Term *Parts = T->Kind == Term::Unknown ? T->Ops[0] : nullptr;
  if (!Parts || Parts->Kind != Term::Pair || !Parts->Ops[1])
    return "";
  std::string Whole = partName(Parts->Ops[0]), Part = partName(Parts->Ops[1]);
  return Whole.empty() || Part.empty() ? Part : concat(Whole, '.', Part);
}

std::string launchcheck::inputName(const Term *Unknown,
                                   ArrayRef<const Term *> Roots,
                                   const ASTContext &Context) {
  // What is read from memory has a better name than any variable it is put in.
  bool InLibrary = Unknown->Source && !isUsers(Unknown->Source->getExprLoc(),
                                               Context.getSourceManager());
  StringRef Text =
      Unknown->Source && !InLibrary ? shortText(Unknown->Source, Context) : "";
  if (!Text.empty() && !isa<CallExpr>(Unknown->Source))
    return Text.str();
  const NamedDecl *Variable = Unknown->Decl;
  walkTerms(Roots, [&](const Term *T) {
    const Term *Value = T->Canonical;
    while (Value->Kind == Term::Cast ||
           (Value != Unknown && Value->presumption()))
      Value = Value->Ops[Value->Kind == Term::Cast ? 0 : 1];
    if (!Unknown->Decl && T->Kind == Term::Named && Value == Unknown) {
      if (isa<VarDecl>(T->Decl))
        Variable = T->Decl;
      else if (isa<FunctionDecl>(T->Decl) && InLibrary)
        Text = shortText(T->Source, Context);
    }
    return T->Kind != Term::Unknown;
  });
  if (Variable)
    return Variable->getNameAsString();
  return Text.empty() && !InLibrary ? partName(Unknown) : Text.str();
}

std::string launchcheck::formatValue(uint64_t Bits, TermType Type) {
  if (Type == BoolType)
    return Bits ? "true" : "false";
  if (Type.Kind == TermType::Float)
    return concat(llvm::bit_cast<double>(Bits));
  return Type.Kind == TermType::Signed ? concat(int64_t(Bits)) : concat(Bits);
}

Diagnosis launchcheck::placeDiagnosis(Rule Id, const Visit &V, Operand Part,
                                      int Axis, const ASTContext &Context) {
  const SourceManager &SM = Context.getSourceManager();
  const Expr *Argument = V.Site->operand(Part, Axis);
  SourceLocation Launch = V.Site->Call->getBeginLoc();
  Diagnosis D{Id};
  if (isUsers(Launch, SM)) {
    // One line stands for the launch, in every finding and NOLINT comment.
    bool OnFirstLine =
        Argument && SM.getExpansionLineNumber(Argument->getBeginLoc()) ==
                        SM.getExpansionLineNumber(Launch);
    D.Loc = OnFirstLine ? Argument->getBeginLoc() : Launch;
    D.Range = (Argument ? Argument : V.Site->Call)->getSourceRange();
    return D;
  }
  // What a library got wrong by itself is nothing that its user can mend.
  const FunctionDecl *Within = V.Site->Within;
  if (!Within || (Argument && !Within->isTemplateInstantiation() &&
                  Argument->isEvaluatable(Context)))
    return D;
  for (const CallFrame *Frame = V.Stack; Frame && D.Loc.isInvalid();
       Frame = Frame->Caller) {
    if (Frame->Call && isUsers(Frame->Call->getBeginLoc(), SM)) {
      D.Loc = Frame->Call->getBeginLoc();
      D.Range = Frame->Call->getSourceRange();
    }
  }
  D.Notes.push_back(
      {Launch, "the launch is here, in '" + kernelName(Within) + "'"});
  return D;
}

static std::string describeVariable(const Term *Named, uint64_t Bits,
                                    const ASTContext &Context) {
  std::string Name = Named->Decl->getNameAsString(),
              Value = formatValue(Bits, Named->Type);
  const Expr *Source = Named->Source->IgnoreParenImpCasts();
  const auto *Assignment = dyn_cast<BinaryOperator>(Source);
  if (Assignment && Assignment->getOpcode() == BO_Assign) {
    if (StringRef Target = shortText(Assignment->getLHS(), Context);
        !Target.empty())
      Name = Target;
    Source = Assignment->getRHS();
  }
  const auto *Step = dyn_cast<UnaryOperator>(Source);
  if (isa<CompoundAssignOperator>(Source) ||
      (Step && Step->isIncrementDecrementOp()))
    return concat("'", Name, "' becomes ", Value);
  std::string Text = shortText(Source, Context).str();
  if (Text.empty() || Text == Name ||
      isa<IntegerLiteral>(Source->IgnoreImpCasts()))
    return concat("'", Name, "' is ", Value);
  return concat("'", Name, "' is ", Text, ", which is ", Value);
}

void launchcheck::addValueNotes(Diagnosis &D, ArrayRef<const Term *> Roots,
                                Case &C, const ASTContext &Context) {
  SmallVector<const Term *> Queue(Roots);
  llvm::SmallPtrSet<const void *, 16> Seen;
  unsigned Count = 0;
  for (size_t Next = 0; Next < Queue.size() && Count < MostValueNotes; ++Next) {
    const Term *T = C.resolve(Queue[Next]);
    std::optional<uint64_t> Value = T ? C.valueOf(T) : std::nullopt;
    if (!Value || !Seen.insert(T).second)
      continue;
    if (T->Kind == Term::Named && !isa<FunctionDecl>(T->Decl) &&
        Seen.insert(T->Decl).second) {
      SourceLocation Loc = T->Source->getBeginLoc();
      D.Notes.push_back({Loc.isValid() ? Loc : T->Decl->getLocation(),
                         describeVariable(T, *Value, Context)});
      ++Count;
    }
    llvm::copy_if(T->Ops, std::back_inserter(Queue),
                  [](const Term *Operand) { return Operand; });
  }
}

static std::string describeFunction(const FunctionDecl *F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  return Method && Method->getParent()->isLambda() ? "a lambda"
                                                   : "'" + kernelName(F) + "'";
}

void launchcheck::addContextNotes(Diagnosis &D, const Visit &V,
                                  const ASTContext &Context) {
  unsigned Count = 0;
  for (const CallFrame *Frame = V.Stack;
       Frame && Frame->Function && Count < MostCallNotes;
       Frame = Frame->Caller) {
    SourceLocation Loc = Frame->Call
                             ? Frame->Call->getBeginLoc()
                             : Frame->Function->getPointOfInstantiation();
    if (Loc == D.Loc || !isUsers(Loc, Context.getSourceManager()))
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
