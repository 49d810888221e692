//===- Obstacles.cpp - What rules out a twin before cloning ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The optimiser could hide these from the judgement of the finished twin.
//
//===----------------------------------------------------------------------===//

#include "Device/Indices.h"
#include "Device/Twins.h"
#include "launchcheck/Rules/TwinShape.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace launchcheck;

static uint64_t parameterBytes(Function &Kernel) {
  const DataLayout &Layout = Kernel.getDataLayout();
  uint64_t Bytes = 0;
  for (Argument &A : Kernel.args()) {
    Type *T = A.hasByValAttr() ? A.getParamByValType() : A.getType();
    Bytes = alignTo(Bytes,
                    std::max(A.hasByValAttr() ? A.getParamAlign().valueOrOne()
                                              : Align(),
                             Layout.getABITypeAlign(T))) +
            Layout.getTypeAllocSize(T);
  }
  return Bytes;
}

/// Whether \p F means the same in a twin with no change: it and its callees
/// read no index, assume nothing, use no shared variable, and call only by
/// name.
static bool needsNoCopy(Function &F) {
  for (Function *Reached : reachableFrom(F)) {
    if (Reached->isInterposable())
      return false;
    for (Instruction &I : instructions(Reached)) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (isa<AssumeInst, UnreachableInst>(I) ||
          any_of(I.operand_values(), isSharedMemory) ||
          !judgeOperation(I).Refusal.empty() || (Call && indexReadBy(*Call)))
        return false;
    }
  }
  return true;
}

ObstacleFinder::ObstacleFinder(Module &M, const Plan &P) : P(P) {
  SmallSetVector<StringRef, 8> Assembly;
  Assembly.insert(M.getModuleInlineAsm());
  for (Function &F : M) {
    if (F.getCallingConv() != CallingConv::PTX_Kernel && F.hasAddressTaken() &&
        !needsNoCopy(F))
      UnsafeTargets.insert(F.getFunctionType());
    for (Instruction &I : instructions(F))
      if (std::optional<StringRef> Text = assemblyOf(I))
        Assembly.insert(*Text);
  }
  for (GlobalVariable &Variable : M.globals())
    if (Variable.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED &&
        any_of(Assembly, [&](StringRef Text) {
          return assemblyNames(Text, Variable.getName());
        }))
      NamedShared.push_back(&Variable);
}

const char *ObstacleFinder::findIn(const CallBase &Call) const {
  if (std::optional<StringRef> Text = assemblyOf(Call))
    // The optimiser may drop or move such a variable, not knowing of the name.
    return any_of(NamedShared,
                  [&](const GlobalVariable *Variable) {
                    return Variable->hasLocalLinkage() &&
                           assemblyNames(*Text, Variable->getName());
                  })
               ? "has PTX that names an internal shared variable"
               : nullptr;
  // The optimiser may find the target of an indirect call, and that would be
  // the function itself, not its copy. A call that stays is refused later.
  const Function *Callee = calleeOf(Call);
  return !isa<CallInst>(Call) || Call.isMustTailCall() ||
                 (Callee ? Callee->getFunctionType() != Call.getFunctionType()
                         : UnsafeTargets.contains(Call.getFunctionType()))
             ? "makes an indirect call"
             : nullptr;
}

const char *ObstacleFinder::findIn(Function &Kernel) const {
  // The back end may align a structure to 16 bytes, to load it faster.
  if (alignTo(parameterBytes(Kernel), 16) + sizeof(TwinParameter) >
      P.MaxParameterBytes)
    return "has parameters that leave no room for a twin's";
  if (Kernel.hasFnAttribute("nvvm.reqntid") ||
      Kernel.hasFnAttribute("nvvm.cluster_dim"))
    return "requires a fixed block or cluster";
  for (Function *F : reachableFrom(Kernel)) {
    if (F->isVarArg() ||
        (F != &Kernel && (F->isInterposable() ||
                          F->getCallingConv() == CallingConv::PTX_Kernel)))
      return "calls a variadic function, a weak function or a kernel";
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (const char *Reason = findIn(*Call))
          return Reason;
  }
  return nullptr;
}

static bool isInInitializer(const Value &V) {
  return any_of(V.users(), [](const User *U) {
    const auto *Table = dyn_cast<GlobalVariable>(U);
    return Table ? !Table->getName().starts_with("llvm.")
                 : isa<Constant>(U) && isInInitializer(*U);
  });
}

bool ObstacleFinder::mustBeShared(const GlobalVariable &Variable) const {
  return isInInitializer(Variable) ||
         (!Variable.hasLocalLinkage() && is_contained(NamedShared, &Variable));
}
