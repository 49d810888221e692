//===- Statements.cpp - Interprets statements -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace launchcheck;

static bool runsNothing(const Decl *D) {
  if (const auto *Alias = dyn_cast<TypedefNameDecl>(D))
    return !Alias->getUnderlyingType()->isVariablyModifiedType();
  return isa<BaseUsingDecl, EmptyDecl, FunctionDecl, LabelDecl,
             NamespaceAliasDecl, StaticAssertDecl, TagDecl, UsingDirectiveDecl,
             UsingShadowDecl>(D);
}

static bool isHint(const Attr *A) {
  return isa<AlwaysInlineAttr, CodeAlignAttr, CXXAssumeAttr, FallThroughAttr,
             LikelyAttr, LoopHintAttr, MustTailAttr, NoInlineAttr, NoMergeAttr,
             SuppressAttr, UnlikelyAttr>(A);
}

/// Ends the current path at a jump, and returns the state that jumps.
State Interpreter::leave() {
  if (Current->HasDestructors)
    Store.forgetOutside(S);
  doubtDestructors(0);
  return std::exchange(S, {});
}

void Interpreter::execute(const Stmt *Statement) {
  llvm::SaveAndRestore Nested(Nesting, Nesting + 1);
  if (!Statement || !step())
    return;
  if (const auto *E = dyn_cast<Expr>(Statement)) {
    evaluate(E);
    return;
  }
  unsigned Outer = Current->OwnDestructors.size();
  switch (Statement->getStmtClass()) {
  case Stmt::NullStmtClass:
    return;
  case Stmt::CompoundStmtClass:
    executeBlock(cast<CompoundStmt>(Statement));
    break;
  case Stmt::AttributedStmtClass:
    if (!llvm::all_of(cast<AttributedStmt>(Statement)->getAttrs(), isHint))
      return giveUp();
    return execute(cast<AttributedStmt>(Statement)->getSubStmt());
  case Stmt::LabelStmtClass:
    return execute(cast<LabelStmt>(Statement)->getSubStmt());
  case Stmt::DeclStmtClass:
    for (const Decl *D : cast<DeclStmt>(Statement)->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(Variable);
      else if (!runsNothing(D))
        giveUp();
    return;
  case Stmt::IfStmtClass:
    executeIf(cast<IfStmt>(Statement));
    break;
  case Stmt::SwitchStmtClass:
    executeSwitch(cast<SwitchStmt>(Statement));
    break;
  case Stmt::CXXTryStmtClass:
    return executeTry(cast<CXXTryStmt>(Statement));
  case Stmt::ForStmtClass: {
    const auto *For = cast<ForStmt>(Statement);
    execute(For->getInit());
    executeLoop({For, For->getConditionVariableDeclStmt(), For->getCond(),
                 nullptr, For->getBody(), For->getInc()});
    break;
  }
  case Stmt::WhileStmtClass: {
    const auto *While = cast<WhileStmt>(Statement);
    executeLoop({While, While->getConditionVariableDeclStmt(), While->getCond(),
                 nullptr, While->getBody(), nullptr});
    break;
  }
  case Stmt::DoStmtClass: {
    const auto *Do = cast<DoStmt>(Statement);
    return executeLoop(
        {Do, nullptr, Do->getCond(), nullptr, Do->getBody(), nullptr});
  }
  case Stmt::CXXForRangeStmtClass: {
    const auto *For = cast<CXXForRangeStmt>(Statement);
    if (executeListLoop(For))
      break;
    for (const Stmt *Part : std::initializer_list<const Stmt *>{
             For->getInit(), For->getRangeStmt(), For->getBeginStmt(),
             For->getEndStmt()})
      execute(Part);
    executeLoop({For, nullptr, For->getCond(), For->getLoopVarStmt(),
                 For->getBody(), For->getInc()});
    break;
  }
  case Stmt::BreakStmtClass:
  case Stmt::ContinueStmtClass:
    if (States *Target =
            isa<BreakStmt>(Statement) ? Current->Breaks : Current->Continues)
      return Target->push_back(leave());
    return giveUp();
  case Stmt::ReturnStmtClass: {
    const Expr *E = cast<ReturnStmt>(Statement)->getRetValue();
    const Term *Value = E ? evaluate(E) : Terms.constant(0, AggregateType);
    Current->Returns.emplace_back(leave(), Value);
    return;
  }
  case Stmt::GotoStmtClass:
    Current->Gotos.emplace_back(leave(), cast<GotoStmt>(Statement)->getLabel());
    return;
  case Stmt::GCCAsmStmtClass:
    if (cast<GCCAsmStmt>(Statement)->isAsmGoto())
      return giveUp();
    for (const Stmt *Operand : Statement->children())
      Store.escape(S, evaluate(cast<Expr>(Operand)));
    Presume.doubtAll(S);
    return Store.forgetOutside(S);
  default:
    return giveUp();
  }
  runDestructors(Outer);
  if (Current->HasDestructors)
    Store.forgetOutside(S);
}

/// Jumps can only enter at the labels of the block's own statements, and only
/// from within it. Any other goto stays pending, which ends the run.
void Interpreter::executeBlock(
    const CompoundStmt *Block,
    llvm::function_ref<void(const SwitchCase *)> AtCase) {
  size_t FirstGoto = Current->Gotos.size();
  for (const Stmt *Statement : Block->body()) {
    while (isa<LabelStmt>(Statement) ||
           (AtCase && isa<SwitchCase>(Statement))) {
      if (const auto *Case = dyn_cast<SwitchCase>(Statement)) {
        AtCase(Case);
        Statement = Case->getSubStmt();
        continue;
      }
      const auto *Label = cast<LabelStmt>(Statement);
      for (size_t I = Current->Gotos.size(); I-- > FirstGoto;) {
        if (Current->Gotos[I].second != Label->getDecl())
          continue;
        S = Store.merge(Current->Gotos[I].first, S);
        Current->Gotos.erase(Current->Gotos.begin() + I);
      }
      Statement = Label->getSubStmt();
    }
    if (S)
      execute(Statement);
  }
}

void Interpreter::executeIf(const IfStmt *If) {
  if (If->isConsteval())
    return execute(If->isNegatedConsteval() != InConstant ? If->getThen()
                                                          : If->getElse());
  execute(If->getInit());
  execute(If->getConditionVariableDeclStmt());
  const Term *Condition = If->isConstexpr()
                              ? Terms.truth(evaluateConstant(If->getCond()))
                              : condition(If->getCond());
  const Path *Entry = S.Reached;
  size_t Jumps = jumps();
  State Otherwise = Store.assume(S, Condition, false);
  S = Store.assume(S, Condition, true);
  execute(If->getThen());
  State AfterThen = std::exchange(S, Otherwise);
  execute(If->getElse());
  joinArms(AfterThen, Entry, Jumps);
}

void Interpreter::executeSwitch(const SwitchStmt *Switch) {
  execute(Switch->getInit());
  execute(Switch->getConditionVariableDeclStmt());
  const Term *Value = evaluate(Switch->getCond());
  const auto *Body = dyn_cast<CompoundStmt>(Switch->getBody());
  if (!Body)
    return giveUp();
  const Path *Entry = S.Reached;
  size_t Departures = departures();

  llvm::SmallDenseMap<const SwitchCase *, State> Arrivals;
  const SwitchCase *Default = nullptr;
  State Start = S, Unmatched = S;
  for (const SwitchCase *Label = Switch->getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Label);
    if (!Case) {
      Default = Label;
      continue;
    }
    const Term *Low = Terms.convert(evaluate(Case->getLHS()), Value->type());
    const Term *Matches =
        !Case->getRHS()
            ? Terms.binary(BO_EQ, Value, Low)
            : Terms.both(Terms.binary(BO_GE, Value, Low),
                         Terms.binary(BO_LE, Value,
                                      Terms.convert(evaluate(Case->getRHS()),
                                                    Value->type())));
    Arrivals[Case] = Store.assume(Start, Matches, true);
    Unmatched = Store.assume(Unmatched, Matches, false);
  }
  States Exits;
  if (Default)
    Arrivals[Default] = Unmatched;
  else
    Exits.push_back(Unmatched);

  S = {};
  {
    llvm::SaveAndRestore InSwitch(Current->Breaks, &Exits);
    executeBlock(Body, [&](const SwitchCase *Case) {
      S = Store.merge(Arrivals[Case], S);
      Arrivals.erase(Case);
    });
  }
  // A label within a nested statement.
  if (!Arrivals.empty())
    return giveUp();
  // Each case's own condition is short, and that of no case is long.
  Exits.push_back(std::exchange(S, {}));
  if (!Default)
    std::rotate(Exits.begin(), Exits.begin() + 1, Exits.end());
  rejoin(Exits, Entry, Departures);
}

/// A handler can be entered from any point of the block.
void Interpreter::executeTry(const CXXTryStmt *Try) {
  const Term *Throws = Terms.unknown(BoolType, Origin::Status);
  const Path *Entry = S.Reached;
  State Thrown = Store.assume(S, Throws, true);
  size_t LogStart = Store.log().size();
  S = Store.assume(S, Throws, false);
  execute(Try->getTryBlock());
  bool EndsOrdinarily = S && S.Reached->significant() == Entry->significant();
  States Ends{S};
  Thrown = Store.forgetWrites(Thrown, LogStart);
  for (unsigned I = 0; I < Try->getNumHandlers(); ++I) {
    const Term *Caught = Terms.lost(BoolType);
    S = Store.assume(Thrown, Caught, true);
    Thrown = Store.assume(Thrown, Caught, false);
    execute(Try->getHandler(I)->getHandlerBlock());
    Ends.push_back(S);
  }
  kill();
  rejoin(Ends, nullptr, /*DeparturesAtEntry=*/SIZE_MAX);
  if (EndsOrdinarily)
    S.Reached = Out.Paths.markIncidental(S.Reached, Entry);
}
