//===- Cause.cpp - The code that a size comes from ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verdicts/Cause.h"
#include "Values/ForFindings.h"
#include "Verdicts/Explain.h"
#include "launchcheck/Rules/Text.h"

using namespace clang;
using namespace launchcheck;

static const NamedTerm *asNamed(const Term *T) {
  while (isa<CastTerm>(T))
    T = T->operands().front();
  return dyn_cast<NamedTerm>(T);
}

static bool holds(const Stmt *Whole, const Stmt *Part) {
  return Whole == Part ||
         (Whole && llvm::any_of(Whole->children(), [&](const Stmt *Child) {
            return holds(Child, Part);
          }));
}

/// The launch's own arguments and a function's parameters only hand a value on.
/// So does a dim3 that is made from a local variable.
static bool handsOn(const NamedTerm *Named, const Visit &V) {
  const NamedTerm *Inner = asNamed(Named->value());
  return Inner && (isa<ParmVarDecl>(Named->variable()) ||
                   holds(V.Site->configuration(), Named->source()) ||
                   (isa<TypeDecl>(Named->variable()) &&
                    !isa<ParmVarDecl, FunctionDecl>(Inner->variable())));
}

static SourceRange sourceOfSize(const Term *Size, const Visit &V) {
  const NamedTerm *Named = asNamed(Size);
  while (Named && handsOn(Named, V))
    Named = asNamed(Named->value());
  if (!Named || isa<FunctionDecl>(Named->variable()) ||
      holds(V.Site->configuration(), Named->source()))
    return {};
  const auto *Assignment = dyn_cast<BinaryOperator>(Named->source());
  return (Assignment && Assignment->getOpcode() == BO_Assign
              ? Assignment->getRHS()
              : Named->source())
      ->getSourceRange();
}

SourceRange launchcheck::sourceOf(const Term *Size, const Visit &V,
                                  const FileContext &File) {
  SourceRange Range = sourceOfSize(Size, V);
  return File.Calls.Users.holds(Range.getBegin()) ? Range : SourceRange();
}

/// Whether \p S holds \p Target. \p Note then names the innermost branch
/// between.
static bool findBranch(const Stmt *S, const Stmt *Target, const ASTContext &AST,
                       std::optional<Diagnosis::Remark> &Note) {
  if (!S || S == Target)
    return S;
  for (const Stmt *Child : S->children()) {
    if (!findBranch(Child, Target, AST, Note))
      continue;
    // What a macro tests is seldom the user's choice.
    const auto *If =
        S->getBeginLoc().isFileID() ? dyn_cast<IfStmt>(S) : nullptr;
    if (StringRef Text =
            If && If->getCond() ? shortText(If->getCond(), AST) : "";
        !Note && !Text.empty() &&
        (Child == If->getThen() || Child == If->getElse()))
      Note = {If->getCond()->getBeginLoc(),
              concat("this is the branch where '", Text.str(), "' is ",
                     Child == If->getThen() ? "true" : "false")};
    return true;
  }
  return false;
}

std::optional<Diagnosis::Remark>
launchcheck::describeBranch(const Visit &V, const FileContext &File) {
  std::optional<Diagnosis::Remark> Note;
  const Stmt *Point = V.Site->Call;
  for (const CallFrame *Frame = V.Stack; Frame && Frame->Function && !Note;
       Point = Frame->Call, Frame = Frame->Caller)
    if (File.Calls.Users.holds(Frame->Function->getLocation()))
      findBranch(Frame->Function->getBody(), Point, File.AST, Note);
  return Note;
}
