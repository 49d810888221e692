//===- Pressure.cpp - How many registers a kernel may need ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Twins.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

/// Predicates have registers of their own, and a constant offset becomes part
/// of the load or store.
static bool needsRegister(const Instruction &I) {
  const auto *Address = dyn_cast<GetElementPtrInst>(&I);
  return I.getType()->isSized() && !I.getType()->isIntegerTy(1) &&
         !(Address && Address->hasAllConstantIndices());
}

/// The most 32-bit words that are live at once, if each value lives from its
/// definition to its last use in one linear order.
static unsigned mostLiveWords(Function &F) {
  DenseMap<const Instruction *, unsigned> Positions;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      Positions.try_emplace(&I, Positions.size());

  std::vector<int> Changes(Positions.size());
  for (auto [I, Start] : Positions) {
    if (!needsRegister(*I))
      continue;
    unsigned End = Start;
    for (const Use &U : I->uses()) {
      const auto *User = cast<Instruction>(U.getUser());
      if (const auto *Phi = dyn_cast<PHINode>(User))
        User = Phi->getIncomingBlock(U)->getTerminator();
      End = std::max(End, Positions.lookup(User));
    }
    int Words = divideCeil(F.getDataLayout().getTypeStoreSize(I->getType()), 4);
    Changes[Start] += Words;
    Changes[End] -= Words;
  }
  int Live = 0, Most = 0;
  for (int Change : Changes)
    Most = std::max(Most, Live += Change);
  return Most;
}

unsigned launchcheck::estimateRegisters(Function &Kernel) {
  unsigned Most = 0;
  for (Function *F : reachableFrom(Kernel))
    Most = std::max(Most, mostLiveWords(*F));
  return Most;
}
