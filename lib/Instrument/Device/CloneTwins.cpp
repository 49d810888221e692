//===- CloneTwins.cpp - Clones kernels into twins -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Everything that a kernel reaches is cloned, even code that reads no index.
// A shared callee or variable would gain a user, and that changes how the
// optimiser treats the original kernel.
//
//===----------------------------------------------------------------------===//

#include "Device/Indices.h"
#include "Device/Twins.h"
#include "launchcheck/Instrument/Passes.h"
#include "launchcheck/Rules/TwinShape.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace launchcheck;

/// Constructors are often called through an alias.
Function *launchcheck::calleeOf(const CallBase &Call) {
  return dyn_cast<Function>(
      Call.getCalledOperand()->stripPointerCastsAndAliases());
}

SetVector<Function *> launchcheck::reachableFrom(Function &Root) {
  SetVector<Function *> Reached;
  Reached.insert(&Root);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (Instruction &I : instructions(Reached[Next]))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (Function *Callee = calleeOf(*Call);
            Callee && !Callee->isDeclaration())
          Reached.insert(Callee);
  return Reached;
}

namespace {
/// Maps each shared variable to a copy of it.
class SharedCopier final : public ValueMaterializer {
public:
  explicit SharedCopier(const ObstacleFinder &Obstacles)
      : Obstacles(Obstacles) {}

  Value *materialize(Value *V) override {
    auto *Shared = dyn_cast<GlobalVariable>(V);
    if (!Shared || Shared->getAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED ||
        Shared->isDeclaration() || Obstacles.mustBeShared(*Shared))
      return nullptr;
    GlobalVariable *&Copy = Copies[Shared];
    if (!Copy) {
      Copy = new GlobalVariable(
          *Shared->getParent(), Shared->getValueType(), Shared->isConstant(),
          GlobalValue::InternalLinkage, Shared->getInitializer(),
          Shared->getName() + StringRef(suffix::Generation), nullptr,
          GlobalValue::NotThreadLocal, Shared->getAddressSpace());
      Copy->setAlignment(Shared->getAlign());
      Copy->addAttribute(CopyAttribute);
    }
    return Copy;
  }

private:
  const ObstacleFinder &Obstacles;
  DenseMap<GlobalVariable *, GlobalVariable *> Copies;
};

class TwinCloner {
public:
  explicit TwinCloner(const ObstacleFinder &Obstacles) : Shared(Obstacles) {}

  void cloneKernel(Function &Kernel) {
    LLVMContext &Context = Kernel.getContext();
    Function *Twin =
        cloneWithParameter(Kernel, PointerType::getUnqual(Context));
    Twin->setLinkage(Kernel.getLinkage());
    Twin->setVisibility(Kernel.getVisibility());
    Twin->addFnAttr(TwinAttribute, Kernel.getName());
    Argument *Parameter = Twin->getArg(Kernel.arg_size());
    Parameter->addAttr(Attribute::getWithByValType(
        Context,
        ArrayType::get(Type::getInt8Ty(Context), sizeof(TwinParameter))));
    Parameter->addAttr(
        Attribute::getWithAlignment(Context, Align(alignof(TwinParameter))));

    // The calls are collected first, to keep the prologue's own reads physical.
    SmallVector<CallInst *> Calls = callsIn(*Twin);
    BasicBlock &Entry = Twin->getEntryBlock();
    BasicBlock *Body =
        Entry.splitBasicBlock(Entry.getFirstNonPHIOrDbgOrAlloca());
    Entry.getTerminator()->eraseFromParent();
    IRBuilder<> B(&Entry);
    Value *Indices = emitIndices(B, Parameter);
    B.CreateBr(Body);
    rewrite(Calls, Indices);
    while (!Unwritten.empty()) {
      Function *Copy = Unwritten.pop_back_val();
      rewrite(callsIn(*Copy), Copy->getArg(Copy->arg_size() - 1));
    }
  }

private:
  static SmallVector<CallInst *> callsIn(Function &F) {
    SmallVector<CallInst *> Calls;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I))
        Calls.push_back(Call);
    return Calls;
  }

  Function *cloneWithParameter(Function &F, Type *Extra) {
    SmallVector<Type *> Parameters(F.getFunctionType()->params());
    Parameters.push_back(Extra);
    Function *Copy = Function::Create(
        FunctionType::get(F.getReturnType(), Parameters, false),
        GlobalValue::ExternalLinkage, F.getAddressSpace(),
        F.getName() + StringRef(suffix::Generation), F.getParent());
    ValueToValueMapTy Map;
    for (Argument &A : F.args())
      Map[&A] = Copy->getArg(A.getArgNo());
    SmallVector<ReturnInst *> Returns;
    CloneFunctionInto(Copy, &F, Map, CloneFunctionChangeType::LocalChangesOnly,
                      Returns, "", nullptr, nullptr, &Shared);
    Assumptions.removeFrom(*Copy);
    return Copy;
  }

  Function *copyOf(Function &Callee) {
    Function *&Copy = Copies[&Callee];
    if (!Copy) {
      Copy = cloneWithParameter(Callee, indicesType(Callee.getContext()));
      Copy->setLinkage(GlobalValue::InternalLinkage);
      Copy->addFnAttr(CopyAttribute);
      // Without optimisation, only inlining can show the target of its call.
      if (Copy->hasOptNone() &&
          any_of(callsIn(*Copy), std::mem_fn(&CallInst::isIndirectCall))) {
        Copy->removeFnAttr(Attribute::OptimizeNone);
        Copy->removeFnAttr(Attribute::NoInline);
        Copy->addFnAttr(Attribute::AlwaysInline);
      }
      Unwritten.push_back(Copy);
    }
    return Copy;
  }

  void rewrite(ArrayRef<CallInst *> Calls, Value *Indices) {
    for (CallInst *Call : Calls) {
      IRBuilder<> B(Call);
      Function *Callee = calleeOf(*Call);
      if (std::optional<unsigned> Position = indexReadBy(*Call)) {
        Call->replaceAllUsesWith(B.CreateExtractValue(Indices, *Position));
      } else if (Callee && !Callee->isDeclaration()) {
        SmallVector<Value *> Arguments(Call->args());
        Arguments.push_back(Indices);
        SmallVector<OperandBundleDef> Bundles;
        Call->getOperandBundlesAsDefs(Bundles);
        CallInst *New = B.CreateCall(copyOf(*Callee), Arguments, Bundles);
        New->setCallingConv(Call->getCallingConv());
        New->setAttributes(Call->getAttributes());
        New->copyIRFlags(Call);
        New->copyMetadata(*Call);
        Call->replaceAllUsesWith(New);
      } else {
        continue;
      }
      Call->eraseFromParent();
    }
  }

  SharedCopier Shared;
  AssumptionRemover Assumptions;
  DenseMap<Function *, Function *> Copies;
  SmallVector<Function *> Unwritten;
};
} // namespace

void launchcheck::cloneTwins(Module &M, const Plan &P) {
  SmallVector<Function *> Kernels;
  for (Function &F : M)
    if (F.getCallingConv() == CallingConv::PTX_Kernel &&
        !F.isDeclarationForLinker())
      Kernels.push_back(&F);
  ObstacleFinder Obstacles(M, P);
  TwinCloner Cloner(Obstacles);
  for (Function *Kernel : Kernels) {
    if (!P.needOf(Kernel->getName()).Any)
      continue;
    if (const char *Reason = Obstacles.findIn(*Kernel))
      emitReason(*Kernel, Reason, P);
    else
      Cloner.cloneKernel(*Kernel);
  }
}
