//===- FinishTwins.cpp - Keeps the twins that are equivalent --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Twins.h"
#include "launchcheck/Instrument/Passes.h"
#include "launchcheck/Rules/TwinShape.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace launchcheck;

static constexpr StringLiteral MaxThreadsAttribute = "nvvm.maxntid";

/// The runtime finds the variable by its name.
static void emitVariable(Module &M, const Twine &Name, Constant *Value) {
  new GlobalVariable(M, Value->getType(), /*isConstant=*/false,
                     GlobalValue::WeakODRLinkage, Value, Name, nullptr,
                     GlobalValue::NotThreadLocal,
                     NVPTXAS::ADDRESS_SPACE_GLOBAL);
}

void launchcheck::emitReason(Function &Kernel, StringRef Reason,
                             const Plan &P) {
  // Each file may have its own reason, and nvlink wants one size for all.
  constexpr size_t MergedSize = 255;
  bool IsMerged = P.RelocatableDeviceCode && Kernel.isWeakForLinker();
  std::string Text = Reason.str();
  if (IsMerged)
    Text.resize(MergedSize);
  emitVariable(*Kernel.getParent(),
               Kernel.getName() +
                   StringRef(IsMerged ? suffix::MergedReason : suffix::Reason),
               ConstantDataArray::getString(Kernel.getContext(), Text));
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
  return (Kernel.getName() + StringRef(suffix::Generation) + Kind).str();
}

/// Adds to \p Twins copies of the first, compiled for fewer registers.
static void addCappedTwins(Function &Kernel, SmallVectorImpl<Function *> &Twins,
                           const Plan &P) {
  if (!P.AllowCappedTwins || Kernel.hasFnAttribute(MaxThreadsAttribute) ||
      !mayNeedManyRegisters(Kernel))
    return;
  auto Add = [&](StringRef Suffix, unsigned Threads) {
    ValueToValueMapTy Map;
    Function *Capped = CloneFunction(Twins.front(), Map);
    Twins.push_back(Capped);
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

static uint64_t staticSharedBytes(Function &Root) {
  SmallSetVector<const Value *, 8> Used;
  for (Function *F : reachableFrom(Root))
    for (Instruction &I : instructions(F))
      Used.insert_range(make_filter_range(I.operand_values(), [](Value *V) {
        return isa<Constant>(V) && isSharedMemory(V);
      }));
  uint64_t Bytes = 0;
  for (size_t Next = 0; Next < Used.size(); ++Next)
    if (const auto *Variable = dyn_cast<GlobalVariable>(Used[Next]);
        Variable &&
        Variable->getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED)
      Bytes += Root.getDataLayout().getTypeAllocSize(Variable->getValueType());
    else
      Used.insert_range(make_filter_range(
          cast<User>(Used[Next])->operand_values(), isSharedMemory));
  return Bytes;
}

/// The most assembly statements in one function that declare a name in it.
static size_t mostDeclarations(Function &Root) {
  size_t Most = 0;
  for (Function *F : reachableFrom(Root))
    Most = std::max<size_t>(Most, count_if(instructions(F), [](Instruction &I) {
                              return declaresInFunction(
                                  assemblyOf(I).value_or(""));
                            }));
  return Most;
}

/// Without optimisation, every loop would seem to wait on its own counter.
static void promoteLocals(Function &Twin) {
  for (Function *F : reachableFrom(Twin)) {
    if (!F->hasOptNone() || (F != &Twin && !F->hasFnAttribute(CopyAttribute)))
      continue;
    SmallVector<AllocaInst *> Locals;
    for (Instruction &I : F->getEntryBlock())
      if (auto *Local = dyn_cast<AllocaInst>(&I);
          Local && isAllocaPromotable(Local))
        Locals.push_back(Local);
    DominatorTree Dominators(*F);
    PromoteMemToReg(Locals, Dominators);
  }
}

static void finishTwin(Function &Twin, const Plan &P) {
  Module &M = *Twin.getParent();
  Function *Kernel =
      M.getFunction(Twin.getFnAttribute(TwinAttribute).getValueAsString());
  Twin.removeFnAttr(TwinAttribute);
  if (!Kernel)
    return Twin.eraseFromParent();
  promoteLocals(Twin);
  Judgement J = judgeTwin(Twin);
  // Code that is dead within the hardware's limits is live in the twin, and
  // ptxas would reject one that does not fit.
  if (staticSharedBytes(Twin) > staticSharedBytes(*Kernel))
    J.add({"would need more shared memory as a twin"});
  // It would also reject a name that more inlining has declared twice.
  if (mostDeclarations(Twin) > std::max<size_t>(mostDeclarations(*Kernel), 1))
    J.add({"has PTX that declares a name outside braces"});
  // The twin's callees are its own, so the optimiser may move a plain read out
  // of them, and then out of a loop that waits on it.
  if (J.Refusal.empty() && !J.Waits && !Kernel->hasOptNone() &&
      findWait(reachableFrom(*Kernel)))
    J.add(
        {"has a loop that may wait, on a read that its twin would not repeat"});
  if (!J.Refusal.empty() || !J.Meeting.empty())
    emitReason(*Kernel, J.Refusal.empty() ? J.Meeting : J.Refusal, P);
  if (!J.Refusal.empty())
    return Twin.eraseFromParent();

  Twin.setName(twinName(*Kernel, J.Meeting.empty() ? suffix::Splittable
                                                   : suffix::Whole));
  SmallVector<Function *, 3> Twins{&Twin};
  if (P.RelocatableDeviceCode && makesCalls(Twin)) {
    // Relocatable callees are compiled on their own, and ptxas rejects a kernel
    // that is allowed fewer registers than they use. The runtime keeps to the
    // kernel's bound.
    Twin.removeFnAttr(MaxThreadsAttribute);
    Twin.removeFnAttr("nvvm.minctasm");
  } else {
    addCappedTwins(*Kernel, Twins, P);
  }
  // The driver loads a function with its module if the module's data holds its
  // address. Loaded later, a twin could wait for a kernel that waits for it.
  StringRef Suffix = J.Waits ? suffix::Waiting : suffix::Independent;
  for (Function *Each : Twins) {
    emitVariable(M, Each->getName() + Suffix, Each);
    if (!J.Asserts)
      emitVariable(M, Each->getName() + StringRef(suffix::NoAssert), Each);
  }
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
