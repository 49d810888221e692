//===- Judge.cpp - What a twin may contain --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are allow-lists. New hardware brings new ways to see the physical
// shape, and what we have never heard of must not get a twin.
//
//===----------------------------------------------------------------------===//

#include "Indices.h"
#include "Twins.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace launchcheck;

static bool startsWithAny(StringRef Name,
                          std::initializer_list<StringRef> Prefixes) {
  return any_of(Prefixes,
                [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

Judgement launchcheck::judgeSpecialRegister(StringRef Name) {
  if (startsWithAny(Name, {"laneid", "lanemask", "warpsize", "nwarpid", "nsmid",
                           "gridid", "clock", "globaltimer"}))
    return {};
  if (startsWithAny(Name, {"warpid", "smid", "dynamic_smem_size",
                           "total_smem_size", "reserved_smem_"}))
    return {"", ("reads %" + Name + ", which belongs to the block").str()};
  return {("reads %" + Name + ", which shows the physical launch").str()};
}

static Judgement judgeNVVMIntrinsic(StringRef Name, const Function &Intrinsic) {
  // Cloning replaced the program's reads of an index. These are the prologue's.
  if (Name.consume_front("read.ptx.sreg."))
    return indexPosition(Name) ? Judgement() : judgeSpecialRegister(Name);
  if (Name.contains("cluster") || startsWithAny(Name, {"mapa", "getctarank"}))
    return {"uses clusters"};
  if (startsWithAny(Name, {"shfl.",
                           "vote.",
                           "match.",
                           "redux.",
                           "bar.warp.sync",
                           "activemask",
                           "elect.sync",
                           "mma.",
                           "wmma.",
                           "ldg.",
                           "ldu.",
                           "tex.",
                           "tld4.",
                           "txq.",
                           "texsurf.",
                           "sust.",
                           "suq.",
                           "prefetch",
                           "griddepcontrol.",
                           "exit",
                           "reflect"}))
    return {};
  if (startsWithAny(Name, {"barrier", "bar.", "mbarrier."}))
    return {"", "has a block barrier"};
  if (startsWithAny(Name,
                    {"ldmatrix.", "stmatrix.", "cp.async.", "fence.proxy."}))
    return {"", "uses shared memory"};
  if (startsWithAny(Name, {"atomic.", "membar.", "nanosleep", "suld."}))
    return {"",
            Name.contains(".cta") ? "has a block-scoped atomic or fence" : "",
            /*Polls=*/true};
  // What is left of this kind is arithmetic and conversion.
  if (Intrinsic.doesNotAccessMemory() && !Intrinsic.isConvergent() &&
      !Intrinsic.getReturnType()->isVoidTy())
    return {};
  return {("uses " + Intrinsic.getName() + ", which is not known to be safe")
              .str()};
}

static bool isSharedMemory(const Value *V) {
  if (V->getType()->isPointerTy() &&
      V->getType()->getPointerAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED)
    return true;
  return isa<ConstantExpr, ConstantAggregate>(V) &&
         any_of(cast<User>(V)->operand_values(), isSharedMemory);
}

static Judgement judgeOperation(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallBase>(&I)) {
    if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
      return judgeAssembly(Asm->getAsmString());
    const Function *Callee = Call->getCalledFunction();
    if (!Callee)
      return {"makes an indirect call"};
    StringRef Name = Callee->getName();
    if (Name.consume_front("llvm.nvvm."))
      return judgeNVVMIntrinsic(Name, *Callee);
    if (Callee->isIntrinsic() || !Callee->isDeclaration() ||
        is_contained(
            {"vprintf", "__assertfail", "malloc", "free", "__nvvm_reflect"},
            Name))
      return {"", "", /*Polls=*/I.isVolatile()};
    return {"calls '" + demangle(Name) + "', which is not defined in its file"};
  }
  Judgement J;
  if (std::optional<SyncScope::ID> Scope = getAtomicSyncScopeID(&I))
    if (is_contained({"block", "cluster"},
                     I.getContext().getSyncScopeName(*Scope).value_or("")))
      J.Meeting = "has a block-scoped atomic or fence";
  J.Polls =
      isa<FenceInst>(I) || ((I.isAtomic() || I.isVolatile()) && !I.use_empty());
  return J;
}

/// The functions in \p Reached that poll, themselves or through a call.
static SmallPtrSet<const Value *, 16>
spreadToCallers(SmallVector<const Instruction *> &Polls,
                const SetVector<Function *> &Reached) {
  SmallPtrSet<const Value *, 16> Polling;
  for (size_t Next = 0; Next < Polls.size(); ++Next)
    if (const Function *F = Polls[Next]->getFunction();
        Polling.insert(F).second)
      for (const User *U : F->users())
        if (const auto *Call = dyn_cast<CallBase>(U);
            Call &&
            Reached.contains(const_cast<Function *>(Call->getFunction())))
          Polls.push_back(Call);
  return Polling;
}

/// Whether a poll can repeat, in a loop or by recursion. Nothing makes the
/// parts of a split block run at the same time, so such a wait may never end.
static bool mayWait(SmallVector<const Instruction *> Polls,
                    const SetVector<Function *> &Reached) {
  SmallPtrSet<const Value *, 16> Polling = spreadToCallers(Polls, Reached);
  SmallPtrSet<const BasicBlock *, 32> InCycle;
  for (Function *F : Reached)
    if (Polling.contains(F))
      for (auto Component = scc_begin(F); !Component.isAtEnd(); ++Component)
        if (Component.hasCycle())
          InCycle.insert_range(*Component);
  return any_of(Polls, [&](const Instruction *I) {
    const auto *Call = dyn_cast<CallBase>(I);
    return InCycle.contains(I->getParent()) ||
           (Call && Polling.contains(Call->getCalledOperand()) &&
            reachableFrom(*Call->getCalledFunction())
                .contains(const_cast<Function *>(I->getFunction())));
  });
}

Judgement launchcheck::judgeTwin(Function &Twin) {
  Judgement Total;
  bool UsesShared = false;
  SmallVector<const Instruction *> Polls;
  SetVector<Function *> Reached = reachableFrom(Twin);
  for (Function *F : Reached) {
    for (Instruction &I : instructions(F)) {
      Judgement J = judgeOperation(I);
      if (!J.Refusal.empty())
        return J;
      if (Total.Meeting.empty())
        Total.Meeting = J.Meeting;
      if (J.Polls)
        Polls.push_back(&I);
      UsesShared |= any_of(I.operand_values(), isSharedMemory);
    }
  }
  if (Total.Meeting.empty() && UsesShared)
    Total.Meeting = "uses shared memory";
  if (Total.Meeting.empty() && mayWait(std::move(Polls), Reached))
    Total.Meeting = "has a loop that may wait on a volatile or atomic read";
  return Total;
}
