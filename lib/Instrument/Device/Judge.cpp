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

#include "Device/Twins.h"
#include "launchcheck/Twin/Prologue.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace launchcheck;

static bool startsWithAny(StringRef Name,
                          std::initializer_list<StringRef> Prefixes) {
  return any_of(Prefixes,
                [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

static Judgement judgeNVVMIntrinsic(StringRef Name, const Function &Intrinsic) {
  // Cloning replaced the program's reads of an index. These are the prologue's.
  if (Name.consume_front("read.ptx.sreg."))
    return indexNamed(("%" + Name).str()) ? Judgement()
                                          : judgeSpecialRegister(Name);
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
            Name.contains(".cta") ? "has a block-scoped atomic or fence" : ""};
  // What is left of this kind is arithmetic and conversion.
  if (Intrinsic.doesNotAccessMemory() && !Intrinsic.isConvergent() &&
      !Intrinsic.getReturnType()->isVoidTy())
    return {};
  return {("uses " + Intrinsic.getName() + ", which is not known to be safe")
              .str()};
}

bool launchcheck::isSharedMemory(const Value *V) {
  if (V->getType()->isPointerTy() &&
      V->getType()->getPointerAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED)
    return true;
  // Clang keeps the initializer of a local table in a private constant.
  const auto *Table = dyn_cast<GlobalVariable>(V);
  return (isa<ConstantExpr, ConstantAggregate>(V) ||
          (Table && Table->hasPrivateLinkage())) &&
         any_of(cast<User>(V)->operand_values(), isSharedMemory);
}

Judgement launchcheck::judgeOperation(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallBase>(&I)) {
    if (std::optional<StringRef> Text = assemblyOf(I))
      return judgeAssembly(*Text);
    const Function *Callee = Call->getCalledFunction();
    if (!Callee)
      return {"makes an indirect call"};
    StringRef Name = Callee->getName();
    if (Name.consume_front("llvm.nvvm."))
      return judgeNVVMIntrinsic(Name, *Callee);
    if (Callee->isIntrinsic() || !Callee->isDeclaration() ||
        Name == "__nvvm_reflect")
      return {};
    if (std::optional<Judgement> J = judgeDriversFunction(Name))
      return *J;
    return {"calls '" + demangle(Name) + "', which is not defined in its file"};
  }
  Judgement J;
  if (std::optional<SyncScope::ID> Scope = getAtomicSyncScopeID(&I))
    if (is_contained({"block", "cluster"},
                     I.getContext().getSyncScopeName(*Scope).value_or("")))
      J.Meeting = "has a block-scoped atomic or fence";
  return J;
}

/// \p Finished has false for the functions that are being visited.
static bool isRecursive(Function &F, DenseMap<Function *, bool> &Finished) {
  if (auto [It, IsNew] = Finished.try_emplace(&F, false); !IsNew)
    return !It->second;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (Function *Callee = calleeOf(*Call);
          Callee && isRecursive(*Callee, Finished))
        return true;
  Finished[&F] = true;
  return false;
}

Judgement launchcheck::judgeTwin(Function &Twin) {
  // The driver sizes any other stack to fit. One that grows at run time has a
  // fixed limit, and a twin's frames are larger than its kernel's.
  if (DenseMap<Function *, bool> Finished; isRecursive(Twin, Finished))
    return {"is recursive, and a twin's stack might not fit"};
  Judgement Total;
  bool UsesShared = false;
  SetVector<Function *> Reached = reachableFrom(Twin);
  for (Function *F : Reached) {
    for (Instruction &I : instructions(F)) {
      if (auto *Local = dyn_cast<AllocaInst>(&I);
          Local && !Local->isStaticAlloca())
        return {"calls alloca, and a twin's stack might not fit"};
      Total.add(judgeOperation(I));
      if (!Total.Refusal.empty())
        return Total;
      UsesShared |= any_of(I.operand_values(), isSharedMemory);
    }
  }
  if (UsesShared)
    Total.add({"", "uses shared memory"});
  if (const char *Reason = findWait(Reached))
    Total.add({"", Reason, /*Waits=*/true});
  return Total;
}
