//===- Statements.cpp - Executing statements ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Statements.h"
#include "Engine/Expressions.h"
#include "Engine/Initializers.h"
#include "Engine/Machine.h"
#include "clang/AST/Attr.h"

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
static State leave(Machine &M) {
  M.Current->Pending.runForJump(M);
  return std::exchange(M.S, {});
}

/// Jumps can only enter at the labels of the block's own statements, and only
/// from within it. Any other goto stays pending, which ends the run.
static void
executeBlock(Machine &M, const CompoundStmt *Block,
             llvm::function_ref<void(const SwitchCase *)> AtCase = nullptr) {
  size_t FirstGoto = M.Current->Gotos.size();
  for (const Stmt *Statement : Block->body()) {
    while (isa<LabelStmt>(Statement) ||
           (AtCase && isa<SwitchCase>(Statement))) {
      if (const auto *Case = dyn_cast<SwitchCase>(Statement)) {
        AtCase(Case);
        Statement = Case->getSubStmt();
        continue;
      }
      const auto *Label = cast<LabelStmt>(Statement);
      for (size_t I = M.Current->Gotos.size(); I-- > FirstGoto;) {
        if (M.Current->Gotos[I].second != Label->getDecl())
          continue;
        M.S = M.Store.merge(M.Current->Gotos[I].first, M.S);
        M.Current->Gotos.erase(M.Current->Gotos.begin() + I);
      }
      Statement = Label->getSubStmt();
    }
    if (M.S)
      execute(M, Statement);
  }
}

static void executeIf(Machine &M, const IfStmt *If) {
  if (If->isConsteval())
    return execute(M, If->isNegatedConsteval() != M.InConstant ? If->getThen()
                                                               : If->getElse());
  execute(M, If->getInit());
  execute(M, If->getConditionVariableDeclStmt());
  const Term *Condition =
      If->isConstexpr() ? M.Terms.truth(evaluateConstant(M, If->getCond()))
                        : condition(M, If->getCond());
  M.branch(
      Condition, [&] { execute(M, If->getThen()); },
      [&] { execute(M, If->getElse()); });
}

static void executeSwitch(Machine &M, const SwitchStmt *Switch) {
  execute(M, Switch->getInit());
  execute(M, Switch->getConditionVariableDeclStmt());
  const Term *Value = evaluate(M, Switch->getCond());
  const auto *Body = dyn_cast<CompoundStmt>(Switch->getBody());
  if (!Body)
    return M.giveUp();
  const Path *Entry = M.S.Reached;
  size_t Departures = M.departures();

  llvm::SmallDenseMap<const SwitchCase *, State> Arrivals;
  const SwitchCase *Default = nullptr;
  State Start = M.S, Unmatched = M.S;
  for (const SwitchCase *Label = Switch->getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Label);
    if (!Case) {
      Default = Label;
      continue;
    }
    const Term *Low =
        M.Terms.convert(evaluate(M, Case->getLHS()), Value->type());
    const Term *Matches =
        !Case->getRHS()
            ? M.Terms.binary(BO_EQ, Value, Low)
            : M.Terms.both(
                  M.Terms.binary(BO_GE, Value, Low),
                  M.Terms.binary(BO_LE, Value,
                                 M.Terms.convert(evaluate(M, Case->getRHS()),
                                                 Value->type())));
    State &Arrival = Arrivals[Case] = M.Store.assume(Start, Matches, true);
    // Whoever wrote a case expects the library to give its value.
    if (Arrival && Arrival.Reached->Before == Start.Reached &&
        Presumptions::isComputed(Matches))
      Arrival.Reached = M.Out.Paths.weaken(
          Arrival.Reached, M.Terms.takenToPass(Matches, Switch->getCond()));
    Unmatched = M.Store.assume(Unmatched, Matches, false);
  }
  States Exits;
  if (Default)
    Arrivals[Default] = Unmatched;
  else
    Exits.push_back(Unmatched);

  M.S = {};
  {
    llvm::SaveAndRestore InSwitch(M.Current->Breaks, &Exits);
    executeBlock(M, Body, [&](const SwitchCase *Case) {
      M.S = M.Store.merge(Arrivals[Case], M.S);
      Arrivals.erase(Case);
    });
  }
  // A label within a nested statement.
  if (!Arrivals.empty())
    return M.giveUp();
  // Each case's own condition is short, and that of no case is long.
  Exits.push_back(std::exchange(M.S, {}));
  if (!Default)
    std::rotate(Exits.begin(), Exits.begin() + 1, Exits.end());
  M.rejoin(Exits, Entry, Departures);
}

/// A handler can be entered from any point of the block.
static void executeTry(Machine &M, const CXXTryStmt *Try) {
  const Term *Throws = M.Terms.unknown(BoolType, Origin::Status);
  const Path *Entry = M.S.Reached;
  State Thrown = M.Store.assume(M.S, Throws, true);
  size_t LogStart = M.Store.log().size(), Checks = M.Out.FatalChecks.size();
  M.assume(Throws, false);
  execute(M, Try->getTryBlock());
  bool EndsOrdinarily =
      M.S && M.S.Reached->significant() == Entry->significant();
  States Ends{M.S};
  Thrown = M.Store.forgetWrites(Thrown, LogStart);
  for (unsigned I = 0; I < Try->getNumHandlers(); ++I) {
    const Term *Caught = M.Terms.lost(BoolType);
    M.S = M.Store.assume(Thrown, Caught, true);
    Thrown = M.Store.assume(Thrown, Caught, false);
    size_t Jumps = M.jumps();
    execute(M, Try->getHandler(I)->getHandlerBlock());
    // The program goes on after a check that throws, unless it leaves main.
    if (const FunctionDecl *F = M.Current->Trace->Function;
        M.S || (M.jumps() != Jumps && !(F && F->isMain())))
      M.Out.FatalChecks.resize(Checks);
    Ends.push_back(M.S);
  }
  M.kill();
  M.rejoin(Ends);
  if (EndsOrdinarily)
    M.markIncidental(Entry);
}

static void executeAssembly(Machine &M, const GCCAsmStmt *Assembly) {
  if (Assembly->isAsmGoto())
    return M.giveUp();
  for (const Stmt *Child : Assembly->children()) {
    const auto *Operand = cast<Expr>(Child);
    const Term *Value = evaluate(M, Operand);
    if (M.typeOf(Operand) == AddressType)
      M.noteAccess(AccessKind::Unseen, Value, {}, Operand);
    M.escape(Value);
  }
  // In a kernel, it may end the thread.
  if (M.trace() && !Assembly->getNumOutputs())
    M.assumeUnknownCondition();
  M.invalidateAll();
  M.forgetOutside();
}

void launchcheck::execute(Machine &M, const Stmt *Statement) {
  auto Nested = M.Spent.nest();
  if (!Statement || !M.step())
    return;
  if (const auto *E = dyn_cast<Expr>(Statement)) {
    evaluate(M, E);
    return;
  }
  unsigned Outer = M.Current->Pending.mark();
  switch (Statement->getStmtClass()) {
  case Stmt::NullStmtClass:
    return;
  case Stmt::CompoundStmtClass:
    executeBlock(M, cast<CompoundStmt>(Statement));
    break;
  case Stmt::AttributedStmtClass:
    if (!llvm::all_of(cast<AttributedStmt>(Statement)->getAttrs(), isHint))
      return M.giveUp();
    return execute(M, cast<AttributedStmt>(Statement)->getSubStmt());
  case Stmt::LabelStmtClass:
    return execute(M, cast<LabelStmt>(Statement)->getSubStmt());
  case Stmt::DeclStmtClass:
    for (const Decl *D : cast<DeclStmt>(Statement)->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(M, Variable);
      else if (!runsNothing(D))
        M.giveUp();
    return;
  case Stmt::IfStmtClass:
    executeIf(M, cast<IfStmt>(Statement));
    break;
  case Stmt::SwitchStmtClass:
    executeSwitch(M, cast<SwitchStmt>(Statement));
    break;
  case Stmt::CXXTryStmtClass:
    return executeTry(M, cast<CXXTryStmt>(Statement));
  case Stmt::ForStmtClass: {
    const auto *For = cast<ForStmt>(Statement);
    execute(M, For->getInit());
    M.Loops.execute({For, For->getConditionVariableDeclStmt(), For->getCond(),
                     nullptr, For->getBody(), For->getInc()});
    break;
  }
  case Stmt::WhileStmtClass: {
    const auto *While = cast<WhileStmt>(Statement);
    M.Loops.execute({While, While->getConditionVariableDeclStmt(),
                     While->getCond(), nullptr, While->getBody(), nullptr});
    break;
  }
  case Stmt::DoStmtClass: {
    const auto *Do = cast<DoStmt>(Statement);
    return M.Loops.execute(
        {Do, nullptr, Do->getCond(), nullptr, Do->getBody(), nullptr});
  }
  case Stmt::CXXForRangeStmtClass: {
    const auto *For = cast<CXXForRangeStmt>(Statement);
    if (M.Loops.executeOverList(For))
      break;
    for (const Stmt *Part : std::initializer_list<const Stmt *>{
             For->getInit(), For->getRangeStmt(), For->getBeginStmt(),
             For->getEndStmt()})
      execute(M, Part);
    M.Loops.execute({For, nullptr, For->getCond(), For->getLoopVarStmt(),
                     For->getBody(), For->getInc()});
    break;
  }
  case Stmt::BreakStmtClass:
  case Stmt::ContinueStmtClass:
    if (States *Target = isa<BreakStmt>(Statement) ? M.Current->Breaks
                                                   : M.Current->Continues)
      return Target->push_back(leave(M));
    return M.giveUp();
  case Stmt::ReturnStmtClass: {
    const Expr *E = cast<ReturnStmt>(Statement)->getRetValue();
    const Term *Value = E ? evaluate(M, E) : M.Terms.constant(0, AggregateType);
    M.Current->Returns.emplace_back(leave(M), Value);
    return;
  }
  case Stmt::GotoStmtClass:
    M.Current->Gotos.emplace_back(leave(M),
                                  cast<GotoStmt>(Statement)->getLabel());
    return;
  case Stmt::GCCAsmStmtClass:
    return executeAssembly(M, cast<GCCAsmStmt>(Statement));
  default:
    return M.giveUp();
  }
  M.Current->Pending.run(M, Outer);
  if (M.Current->Pending.any())
    M.forgetOutside();
}
