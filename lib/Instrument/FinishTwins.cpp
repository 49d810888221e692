//===- FinishTwins.cpp - Keeps the twins that are equivalent --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Twins.h"
#include "launchcheck/Instrument/Passes.h"
#include "launchcheck/Rules/TwinShape.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace launchcheck;

static constexpr StringLiteral MaxThreadsAttribute = "nvvm.maxntid";

void launchcheck::emitReason(Function &Kernel, StringRef Reason) {
  Constant *Text = ConstantDataArray::getString(Kernel.getContext(), Reason);
  new GlobalVariable(*Kernel.getParent(), Text->getType(), /*isConstant=*/false,
                     GlobalValue::WeakODRLinkage, Text,
                     Kernel.getName() + StringRef(suffix::Reason), nullptr,
                     GlobalValue::NotThreadLocal,
                     NVPTXAS::ADDRESS_SPACE_GLOBAL);
}

static bool makesCalls(Function &F) {
  return any_of(instructions(F), [](Instruction &I) {
    auto *Call = dyn_cast<CallBase>(&I);
    return Call && !Call->isInlineAsm() && !isa<IntrinsicInst>(Call);
  });
}

/// Whether the kernel could need more than the 64 registers that every block
/// has for each thread. A wrong "no" leaves splitting as the only correction.
static bool mayNeedManyRegisters(Function &Kernel) {
  constexpr unsigned FewInstructions = 100;
  unsigned Count = 0;
  for (Function *F : reachableFrom(Kernel))
    Count += F->getInstructionCount();
  return Count > FewInstructions;
}

static std::string twinName(const Function &Kernel, StringRef Kind) {
  return (Kernel.getName() + StringRef(suffix::Generations[0]) + Kind).str();
}

static void addCappedTwin(Function &Kernel, Function &Twin, const Plan &P) {
  if (!P.AllowCappedTwins || Kernel.hasFnAttribute(MaxThreadsAttribute) ||
      !mayNeedManyRegisters(Kernel))
    return;
  auto Add = [&](StringRef Suffix, unsigned Threads) {
    ValueToValueMapTy Map;
    Function *Capped = CloneFunction(&Twin, Map);
    Capped->setName(twinName(Kernel, Suffix));
    Capped->addFnAttr(MaxThreadsAttribute, std::to_string(Threads));
  };
  TwinNeed Need = P.needOf(Kernel.getName());
  // 512 threads have 128 registers each. A kernel that may need more would
  // spill most of its values in the twin for the largest block.
  constexpr unsigned HalfBlock = 512, ManyRegisters = 96;
  if (Need.FittedThreads)
    Add(suffix::Fitted, Need.FittedThreads);
  else if (Need.Capped && estimateRegisters(Kernel) > ManyRegisters)
    Add(suffix::Fitted, HalfBlock);
  if (Need.Capped)
    Add(suffix::Capped, Device().MaxThreadsPerBlock);
}

static void finishTwin(Function &Twin, const Plan &P) {
  Function *Kernel = Twin.getParent()->getFunction(
      Twin.getFnAttribute(TwinAttribute).getValueAsString());
  Twin.removeFnAttr(TwinAttribute);
  Judgement J = judgeTwin(Twin);
  if (Kernel && (!J.Refusal.empty() || !J.Meeting.empty()))
    emitReason(*Kernel, J.Refusal.empty() ? J.Meeting : J.Refusal);
  if (!Kernel || !J.Refusal.empty())
    return Twin.eraseFromParent();

  Twin.setName(twinName(*Kernel, J.Meeting.empty() ? suffix::Splittable
                                                   : suffix::Whole));
  if (!P.RelocatableDeviceCode || !makesCalls(Twin))
    return addCappedTwin(*Kernel, Twin, P);
  // Relocatable callees are compiled on their own, and ptxas rejects a kernel
  // that is allowed fewer registers than they use.
  Twin.removeFnAttr(MaxThreadsAttribute);
  Twin.removeFnAttr("nvvm.minctasm");
}

static void eraseUnusedCopies(Module &M) {
  SmallPtrSet<Function *, 32> Live;
  for (Function &F : M)
    if (F.getCallingConv() == CallingConv::PTX_Kernel)
      Live.insert_range(reachableFrom(F));
  SmallVector<Function *> Dead;
  for (Function &F : M)
    if (F.hasFnAttribute(CopyAttribute) && !Live.contains(&F))
      Dead.push_back(&F);
  for (Function *F : Dead)
    F->dropAllReferences();
  for (Function *F : Dead)
    F->eraseFromParent();
  for (GlobalVariable &Variable : make_early_inc_range(M.globals())) {
    if (!Variable.hasAttribute(CopyAttribute))
      continue;
    Variable.removeDeadConstantUsers();
    if (Variable.use_empty())
      Variable.eraseFromParent();
  }
}

void launchcheck::finishTwins(Module &M, const Plan &P) {
  SmallVector<Function *> Twins;
  for (Function &F : M)
    if (F.hasFnAttribute(TwinAttribute))
      Twins.push_back(&F);
  for (Function *Twin : Twins)
    finishTwin(*Twin, P);
  eraseUnusedCopies(M);
}
