//===- Assumptions.cpp - Keeps stated assumptions out of twins ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Programs and libraries state the hardware's limits as assumptions, and a
// twin's indices are beyond those limits.
//
//===----------------------------------------------------------------------===//

#include "Device/Twins.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace launchcheck;

/// Whether \p I may end the thread, as a trap or a failed assert does. What is
/// unreachable after it states nothing.
static bool mayStop(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return I.isVolatile();
  if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
    return Asm->hasSideEffects() && !Asm->getAsmString().trim().empty();
  const Function *Callee = calleeOf(*Call);
  if (Callee && (Callee->isIntrinsic() || Callee->getName() == "vprintf"))
    return Call->doesNotReturn() ||
           Call->getIntrinsicID() == Intrinsic::debugtrap;
  return !Call->hasFnAttr(Attribute::WillReturn);
}

/// The blocks from which a thread can only reach undefined behaviour.
AssumptionRemover::Blocks AssumptionRemover::findImpossible(Function &F) {
  Blocks Impossible;
  for (BasicBlock *Block : post_order(&F)) {
    bool IsImpossible =
        (!isa<ReturnInst>(Block->getTerminator()) || F.doesNotReturn()) &&
        all_of(successors(Block),
               [&](BasicBlock *Next) { return Impossible.contains(Next); });
    for (Instruction &I : reverse(*Block)) {
      auto *Call = dyn_cast<CallBase>(&I);
      Function *Callee = Call ? calleeOf(*Call) : nullptr;
      if (!Callee || Callee->isDeclaration())
        IsImpossible &= !mayStop(I);
      else if (Effect E = effectOf(*Callee); E != Effect::Returns)
        IsImpossible = E == Effect::Impossible;
    }
    if (IsImpossible)
      Impossible.insert(Block);
  }
  return Impossible;
}

AssumptionRemover::Effect AssumptionRemover::effectOf(Function &F) {
  if (auto [It, IsNew] = Effects.try_emplace(&F, Effect::MayStop); !IsNew)
    return It->second;
  Effect Result = Effect::Returns;
  if (findImpossible(F).contains(&F.getEntryBlock()))
    Result = Effect::Impossible;
  else if (F.doesNotReturn() || any_of(instructions(F), [&](Instruction &I) {
             auto *Call = dyn_cast<CallBase>(&I);
             Function *Callee = Call ? calleeOf(*Call) : nullptr;
             return Callee && !Callee->isDeclaration()
                        ? effectOf(*Callee) == Effect::MayStop
                        : mayStop(I);
           }))
    Result = Effect::MayStop;
  return Effects[&F] = Result;
}

void AssumptionRemover::removeFrom(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<AssumeInst>(I))
      I.eraseFromParent();

  // A branch with one possible way on becomes a jump, and so implies nothing.
  Blocks Impossible = findImpossible(F);
  for (BasicBlock &Block : F) {
    SmallSetVector<BasicBlock *, 2> Possible;
    for (BasicBlock *Next : successors(&Block))
      if (!Impossible.contains(Next))
        Possible.insert(Next);
    if (Possible.size() != 1 || succ_size(&Block) == 1)
      continue;
    bool Kept = false;
    for (BasicBlock *Next : successors(&Block))
      if (Next != Possible[0] || std::exchange(Kept, true))
        Next->removePredecessor(&Block, /*KeepOneInputPHIs=*/true);
    Block.getTerminator()->eraseFromParent();
    BranchInst::Create(Possible[0], &Block);
  }
}
