//===- Waits.cpp - Loops that may wait for another thread -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A twin's threads are not resident together as its kernel's would be, so a
// wait that would have ended may go on for ever.
//
//===----------------------------------------------------------------------===//

#include "Device/Twins.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace launchcheck;

namespace {
/// What an instruction does, itself or through a call.
struct Access {
  /// It reads memory that another block may write.
  bool ReadsGlobal = false;
  /// It reads what the loop itself may have stored.
  bool ReadsNearby = false;
  /// It makes the compiler read memory again.
  bool IsBarrier = false;
  bool Polls = false;

  void add(const Access &Other) {
    ReadsGlobal |= Other.ReadsGlobal;
    ReadsNearby |= Other.ReadsNearby;
    IsBarrier |= Other.IsBarrier;
    Polls |= Other.Polls;
  }
};

class WaitFinder {
public:
  /// The calls within \p F have no cycle.
  const char *findIn(Function &F) {
    CycleInfo Cycles;
    Cycles.compute(F);
    SmallVector<const Cycle *> Work(Cycles.toplevel_cycles());
    while (!Work.empty()) {
      const Cycle &Loop = *Work.pop_back_val();
      append_range(Work, Loop.children());
      Access Total;
      for (BasicBlock *Block : Loop.blocks())
        for (Instruction &I : *Block)
          Total.add(accessOf(I));
      if (Total.Polls)
        return "has a loop that may wait on a volatile or atomic read";
      if (Total.ReadsGlobal && endsOnRereading(Loop, Total.IsBarrier))
        return "has a loop that may wait for another thread's store";
    }
    return nullptr;
  }

private:
  static Access reading(const Value *Address) {
    const Value *Object = getUnderlyingObject(Address, /*MaxLookup=*/0);
    unsigned Space = Object->getType()->getPointerAddressSpace();
    const auto *Parameter = dyn_cast<Argument>(Object);
    const auto *Variable = dyn_cast<GlobalVariable>(Object);
    if (Space == NVPTXAS::ADDRESS_SPACE_CONST ||
        (Variable && Variable->isConstant()))
      return {};
    bool IsNearby = isa<AllocaInst>(Object) ||
                    Space == NVPTXAS::ADDRESS_SPACE_SHARED ||
                    (Parameter && Parameter->hasByValAttr());
    return {!IsNearby, IsNearby};
  }

  Access accessOf(const Instruction &I) {
    Access Result;
    const auto *Call = dyn_cast<CallBase>(&I);
    Function *Callee = Call ? calleeOf(*Call) : nullptr;
    if (Callee && !Callee->isDeclaration()) {
      if (auto It = OfCallees.find(Callee); It != OfCallees.end())
        return It->second;
      for (const Instruction &Inner : instructions(Callee))
        Result.add(accessOf(Inner));
      return OfCallees[Callee] = Result;
    }
    if (const auto *Load = dyn_cast<LoadInst>(&I)) {
      Result = reading(Load->getPointerOperand());
    } else if (const auto *Copy = dyn_cast<MemTransferInst>(&I)) {
      Result = reading(Copy->getRawSource());
    } else if (Call && !I.isLifetimeStartOrEnd() && !isa<MemSetInst>(I)) {
      Result.IsBarrier =
          Call->mayWriteToMemory() && !Call->onlyAccessesInaccessibleMemory();
      std::optional<StringRef> Text = assemblyOf(I);
      Result.ReadsGlobal =
          Text ? Text->contains("ld.")
               : Call->mayReadFromMemory() &&
                     any_of(Call->args(), [](const Value *Operand) {
                       return Operand->getType()->isPointerTy();
                     });
    }
    Result.Polls = judgeOperation(I).Polls;
    return Result;
  }

  /// Whether \p Address is computed from a value that each round replaces.
  static bool advances(const Value *Address, const Cycle &Loop) {
    SmallSetVector<const Value *, 16> Work;
    Work.insert(Address);
    for (size_t Next = 0; Next < Work.size(); ++Next) {
      const auto *I = dyn_cast<Instruction>(Work[Next]);
      if (!I || !Loop.contains(I->getParent()))
        continue;
      if (isa<PHINode>(I) && Loop.isEntry(I->getParent()))
        return true;
      Work.insert_range(I->operand_values());
    }
    return false;
  }

  /// Whether the loop's end depends on global memory that it may read twice.
  /// Without a barrier, a loop that walks through memory is no wait.
  bool endsOnRereading(const Cycle &Loop, bool HasBarrier) {
    SmallSetVector<const Value *, 16> Needed;
    auto NeedAll = [&](function_ref<bool(const Instruction &)> Predicate) {
      for (const BasicBlock *Block : Loop.blocks())
        for (const Instruction &I : *Block)
          if (Predicate(I))
            Needed.insert(&I);
    };
    bool HasBranches = false, HasStores = false;
    auto NeedBranches = [&] {
      if (!std::exchange(HasBranches, true))
        NeedAll([](const Instruction &I) { return I.isTerminator(); });
    };

    SmallVector<BasicBlock *> Exiting;
    Loop.getExitingBlocks(Exiting);
    if (Exiting.empty())
      return true;
    // No other branch decides whether a test at the top or the bottom is made.
    if (Exiting.size() == 1 && Loop.isReducible() &&
        (Exiting[0] == Loop.getHeader() ||
         all_of(predecessors(Loop.getHeader()), [&](BasicBlock *From) {
           return From == Exiting[0] || !Loop.contains(From);
         })))
      Needed.insert(Exiting[0]->getTerminator());
    else
      NeedBranches();

    for (size_t Next = 0; Next < Needed.size(); ++Next) {
      const auto *I = dyn_cast<Instruction>(Needed[Next]);
      if (!I || !Loop.contains(I->getParent()))
        continue;
      Needed.insert_range(I->operand_values());
      Access A = accessOf(*I);
      const Value *Address = getLoadStorePointerOperand(I);
      if (A.ReadsGlobal && (HasBarrier || !Address || !advances(Address, Loop)))
        return true;
      const auto *Phi = dyn_cast<PHINode>(I);
      if (A.ReadsNearby || (Phi && (Phi->getParent() != Loop.getHeader() ||
                                    Phi->getNumIncomingValues() > 2)))
        NeedBranches();
      if (A.ReadsNearby && !std::exchange(HasStores, true))
        NeedAll([](const Instruction &Any) { return Any.mayWriteToMemory(); });
    }
    return false;
  }

  DenseMap<const Function *, Access> OfCallees;
};
} // namespace

const char *launchcheck::findWait(const SetVector<Function *> &Functions) {
  WaitFinder Finder;
  for (Function *F : Functions)
    if (const char *Reason = Finder.findIn(*F))
      return Reason;
  return nullptr;
}
