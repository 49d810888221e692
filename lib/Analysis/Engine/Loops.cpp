//===- Loops.cpp - Executing loops ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Loops.h"
#include "Engine/Expressions.h"
#include "Engine/Initializers.h"
#include "Engine/Machine.h"
#include "Engine/Statements.h"

using namespace clang;
using namespace launchcheck;

const Term *launchcheck::iterate(Machine &M, const Loop &L, States &Exits,
                                 bool IsFirst) {
  const Term *Condition = M.Terms.boolean(true);
  auto Test = [&] {
    execute(M, L.Declaration);
    if (L.Condition)
      Condition = condition(M, L.Condition);
    if (IsFirst)
      Condition = M.Presume.presumeIfComputed(Condition, true);
    if (State Exit = M.Store.assume(M.S, Condition, false))
      Exits.push_back(Exit);
    M.assume(Condition, true);
  };
  if (L.testsFirst())
    Test();
  States Continues;
  {
    llvm::SaveAndRestore Breaking(M.Current->Breaks, &Exits),
        Continuing(M.Current->Continues, &Continues);
    execute(M, L.Element);
    execute(M, L.Body);
  }
  M.rejoin(Continues);
  execute(M, L.Increment);
  if (!L.testsFirst())
    Test();
  return Condition;
}

static bool unroll(Machine &M, const Loop &L) {
  const Path *Entry = M.S.Reached;
  size_t Departures = M.departures(), Visits = M.Out.Visits.size();
  uint64_t Start = M.Spent.Steps;
  States Exits;
  for (unsigned Count = 0; M.S; ++Count) {
    // Only a loop that launches is worth many steps.
    uint64_t Allowed = M.Out.Visits.size() > Visits
                           ? budget::StepsPerRun / 4
                           : budget::StepsPerHelper / 3;
    if (Count > budget::Iterations ||
        Exits.size() > budget::UncertainIterations ||
        M.Spent.Steps - Start > (Exits.size() > 1 ? Allowed / 4 : Allowed))
      return false;
    iterate(M, L, Exits, !Count && L.testsFirst());
  }
  M.rejoin(Exits, Entry, Departures);
  return true;
}

/// Whether all that the loop does is to scale and to count, as in a search for
/// a power of two.
static bool onlyScales(const Loop &L) {
  SmallVector<const Stmt *> Steps;
  const Expr *Rest = L.Increment;
  for (const BinaryOperator *Comma;
       (Comma = dyn_cast_or_null<BinaryOperator>(Rest)) && Comma->isCommaOp();
       Rest = Comma->getLHS())
    Steps.push_back(Comma->getRHS());
  Steps.push_back(Rest);
  if (isa<CompoundStmt>(L.Body))
    llvm::append_range(Steps, L.Body->children());
  else
    Steps.push_back(L.Body);
  bool Scales = false;
  for (const Stmt *Step : Steps) {
    const auto *Change = dyn_cast_or_null<CompoundAssignOperator>(Step);
    if (Step && !Change && !isa<NullStmt, UnaryOperator>(Step))
      return false;
    Scales |= Change && (Change->isShiftAssignOp() ||
                         Change->getOpcode() == BO_MulAssign ||
                         Change->getOpcode() == BO_DivAssign);
  }
  return Scales;
}

/// Such a loop soon ends, so a witness can follow it. Proofs have its summary.
static void summarizeScaling(Machine &M, const Loop &L) {
  const Path *Entry = M.S.Reached;
  M.branch(
      M.Terms.presuming(M.Terms.unknown(BoolType, Origin::Opaque),
                        Presumed(M.Terms.boolean(false))),
      [&] { summarize(M, L); },
      [&] {
        States Exits;
        for (unsigned I = 0; I < budget::ScalingIterations && M.S; ++I)
          iterate(M, L, Exits);
        M.S = {};
        M.rejoin(Exits);
      });
  M.markIncidental(Entry);
}

/// A search that may return at its first item. Those runs stay exact, so a
/// witness can take one.
static void summarizeSearch(Machine &M, const Loop &L) {
  States Exits;
  iterate(M, L, Exits, L.testsFirst());
  if (M.S)
    summarize(M, L);
  M.rejoin(Exits);
}

void LoopRunner::execute(const Loop &L) {
  if (!M.S)
    return;
  const auto *Literal =
      L.Condition ? dyn_cast<IntegerLiteral>(L.Condition->IgnoreImpCasts())
                  : nullptr;
  bool RunsOnce = Literal && Literal->getValue().isZero();
  llvm::SaveAndRestore InLoop(Depth, Depth + !RunsOnce);
  if (M.trace() && !RunsOnce)
    return summarize(M, L);
  State Entry = M.S;
  Frame::JumpCount Jumps = M.Current->farJumps();
  size_t Visits = M.Out.Visits.size();
  if (!LongLoops.contains(L.Whole)) {
    if (unroll(M, L))
      return;
    LongLoops[L.Whole] = {M.Out.Visits.size() > Visits,
                          M.Current->farJumps() != Jumps};
  } else if (States Ignored; LongLoops[L.Whole].Launches && Depth == 1) {
    iterate(M, L, Ignored, L.testsFirst());
  }
  // The launches seen so far stay, since those iterations do happen.
  M.Current->dropFarJumps(Jumps);
  M.S = Entry;
  LongLoop Seen = LongLoops[L.Whole];
  if (Depth == 1 && !Seen.Launches && onlyScales(L))
    summarizeScaling(M, L);
  else if (Depth == 1 && !Seen.Launches && Seen.JumpsFar)
    summarizeSearch(M, L);
  else
    summarize(M, L);
}

bool LoopRunner::executeOverList(const CXXForRangeStmt *For) {
  const Expr *Range = For->getRangeInit();
  const InitListExpr *List = For->getInit() || !Range || Range->containsErrors()
                                 ? nullptr
                                 : M.File.Models.ask(&Model::itemsOf, Range);
  const VarDecl *Element = For->getLoopVariable();
  if (!List || List->getNumInits() > budget::ArrayElements ||
      isa<DecompositionDecl>(Element) ||
      !llvm::all_of(List->inits(), [&](const Expr *Item) {
        return M.AST.hasSameUnqualifiedType(
                   Item->getType(), Element->getType().getNonReferenceType()) &&
               !Item->isValueDependent() &&
               Item->getType().isTriviallyCopyableType(M.AST) &&
               Item->isEvaluatable(M.AST);
      }))
    return false;

  llvm::SaveAndRestore InLoop(Depth, Depth + 1);
  const Path *Entry = M.S.Reached;
  size_t Departures = M.departures();
  States Exits;
  for (const Expr *Item : List->inits()) {
    const Term *Address = M.newObject(Item->getType());
    initialize(M, Address, Item, Element);
    M.Current->Variables[Element] = Address;
    iterate(M, {For, nullptr, nullptr, nullptr, For->getBody(), nullptr},
            Exits);
  }
  M.rejoin(Exits, Entry, Departures);
  return true;
}
