//===- Calls.cpp - Sends host launches through the runtime ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// All sites of a kernel share its stub, and all uses of a C++ launch function
// share its wrapper. Each site gets a copy of those, so that it can pass its
// own record down to the call that launches.
//
//===----------------------------------------------------------------------===//

#include "Host/SiteEmitter.h"
#include "launchcheck/Instrument/Passes.h"
#include "launchcheck/Rules/LaunchApi.h"
#include "launchcheck/Runtime/Interface.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace launchcheck;

namespace {
struct Api : LaunchApi {
  uint32_t Flags;
};

class HostInstrumenter {
public:
  HostInstrumenter(Module &M, const Plan &P) : M(M), Sites(M, P) {}
  void run();

private:
  void instrumentCall(CallBase &Call, const SiteRecord &Record);
  void instrumentBody(Function &F, const SiteRecord &Record);
  void instrumentApi(CallBase &Call, const Api &Info, const SiteRecord &Record);
  void instrumentChevrons(CallBase &Push, CallBase &Launch);
  CallInst *callRuntime(IRBuilder<> &B, StringRef Entry, Type *Result,
                        ArrayRef<Value *> Arguments);

  Module &M;
  SiteEmitter Sites;
};
} // namespace

static std::optional<Api> classifyApi(const Function *Callee) {
  if (!Callee || !Callee->isDeclaration() ||
      !Callee->getReturnType()->isIntegerTy(32))
    return std::nullopt;
  StringRef Name = Callee->getName();
  bool PerThread = Name.consume_back("_ptsz");
  bool IsVersion2 = Name.consume_back("_v2");
  const LaunchApi *Found = findLaunchApi(Name);
  // Without its suffix, such a driver function takes a structure that we do not
  // read.
  if (!Found || !Found->Entry ||
      (Found->isDriver() && !IsVersion2 && Name.ends_with("SetParams")))
    return std::nullopt;
  return Api{*Found,
             (PerThread ? uint32_t(abi::PerThreadStream) : 0) |
                 (Found->isDriver() ? uint32_t(abi::DriverApi) : 0) |
                 (Found->isCooperative() ? uint32_t(abi::Cooperative) : 0)};
}

/// A stub, or one of the C++ wrappers in cuda_runtime.h, whose body is here.
static bool isForwarder(const Function *F) {
  if (!F || F->isDeclaration() || F->isInterposable())
    return false;
  StringRef Name = F->getName();
  if (Name.contains("__device_stub__"))
    return any_of(instructions(F), [](const Instruction &I) {
      const auto *Call = dyn_cast<CallBase>(&I);
      return Call && Call->getCalledOperand()->getName() ==
                         "__cudaPopCallConfiguration";
    });
  if (!Name.consume_front("_ZL") && !Name.consume_front("_ZZL"))
    return false;
  // The per-thread default stream adds a suffix, and so changes the length.
  Name = Name.ltrim("0123456789").split('I').first;
  Name.consume_back("_ptsz");
  const LaunchApi *Found = findLaunchApi(Name);
  return Found && Found->hasTemplate();
}

/// Clang branches on the result of \p Push. One arm evaluates the arguments,
/// ends with the call to the stub, and joins the other.
static CallBase *findStubCall(CallBase &Push) {
  auto *Compare =
      Push.hasOneUse() ? dyn_cast<ICmpInst>(Push.user_back()) : nullptr;
  auto *Branch = Compare && Compare->hasOneUse()
                     ? dyn_cast<BranchInst>(Compare->user_back())
                     : nullptr;
  if (!Branch || Compare->getPredicate() != CmpInst::ICMP_NE ||
      !Branch->getSuccessor(0)->hasNPredecessors(2))
    return nullptr;
  for (BasicBlock *Arm : predecessors(Branch->getSuccessor(0))) {
    if (Arm == Branch->getParent())
      continue;
    for (Instruction &I : reverse(*Arm))
      if (isa<CallInst>(I) && !isa<IntrinsicInst>(I))
        return cast<CallInst>(&I);
    if (BasicBlock *Before = Arm->getSinglePredecessor())
      return dyn_cast<InvokeInst>(Before->getTerminator());
  }
  return nullptr;
}

/// Where code goes that has to run once \p Call has returned.
static BasicBlock::iterator after(CallBase &Call) {
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call))
    return SplitEdge(Invoke->getParent(), Invoke->getNormalDest())
        ->getFirstInsertionPt();
  return std::next(Call.getIterator());
}

CallInst *HostInstrumenter::callRuntime(IRBuilder<> &B, StringRef Entry,
                                        Type *Result,
                                        ArrayRef<Value *> Arguments) {
  SmallVector<Type *> Types =
      map_to_vector(Arguments, [](Value *V) { return V->getType(); });
  CallInst *Call = B.CreateCall(
      M.getOrInsertFunction(Entry, FunctionType::get(Result, Types, false)),
      Arguments);
  // The caller's frame is the user's line in a report.
  Call->setTailCallKind(CallInst::TCK_NoTail);
  return Call;
}

void HostInstrumenter::instrumentApi(CallBase &Call, const Api &Info,
                                     const SiteRecord &Record) {
  if (!Call.arg_size() || Call.isMustTailCall())
    return;
  Constant *Site = Sites.emit(Record, Info.Flags);
  IRBuilder<> B(&Call);
  if (Info.Form == LaunchForm::NodeAccess) {
    Call.setArgOperand(0, callRuntime(B, Info.Entry, B.getPtrTy(),
                                      {Call.getArgOperand(0), Site}));
    return;
  }
  SmallVector<Value *> Arguments(Call.args());
  if (Info.Form != LaunchForm::Node && !Record.Proved) {
    // These are C functions, which do not throw.
    CallBase *Plain =
        isa<InvokeInst>(Call) ? changeToCall(cast<InvokeInst>(&Call)) : &Call;
    B.SetInsertPoint(Plain);
    Arguments.append({Site, Plain->getCalledOperand(), B.getInt32(0)});
    Plain->replaceAllUsesWith(
        callRuntime(B, Info.Entry, B.getInt32Ty(), Arguments));
    Plain->eraseFromParent();
    return;
  }
  BasicBlock::iterator Next = after(Call);
  B.SetInsertPoint(Next);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      B.CreateIsNotNull(&Call), Next, /*Unreachable=*/false,
      MDBuilder(M.getContext()).createUnlikelyBranchWeights()));
  B.SetCurrentDebugLocation(Call.getDebugLoc());
  if (Info.Form == LaunchForm::Node) {
    callRuntime(B, Info.Entry, B.getVoidTy(), {Arguments.back(), Site, &Call});
    return;
  }
  Arguments.append({Site, ConstantPointerNull::get(B.getPtrTy()), &Call});
  callRuntime(B, Info.Entry, B.getInt32Ty(), Arguments);
}

void HostInstrumenter::instrumentCall(CallBase &Call,
                                      const SiteRecord &Record) {
  Function *Callee = Call.getCalledFunction();
  if (std::optional<Api> Info = classifyApi(Callee))
    return instrumentApi(Call, *Info, Record);
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(Callee, Map);
  Copy->setLinkage(GlobalValue::InternalLinkage);
  Copy->setComdat(nullptr);
  Call.setCalledFunction(Copy);
  instrumentBody(*Copy, Record);
}

static SmallVector<CallBase *> callsThatLaunch(Function &F) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I);
        Call && (classifyApi(Call->getCalledFunction()) ||
                 isForwarder(Call->getCalledFunction())))
      Calls.push_back(Call);
  return Calls;
}

void HostInstrumenter::instrumentBody(Function &F, const SiteRecord &Record) {
  for (CallBase *Call : callsThatLaunch(F))
    instrumentCall(*Call, Record);
}

void HostInstrumenter::instrumentChevrons(CallBase &Push, CallBase &Launch) {
  SiteRecord Record = Sites.recordFor(Push);
  if (isForwarder(Launch.getCalledFunction()))
    return instrumentCall(Launch, Record);
  IRBuilder<> B(&Launch);
  SmallVector<Value *> Arguments(Push.args());
  Arguments.append({Launch.getCalledOperand(), Sites.emit(Record, 0)});
  callRuntime(B, "__launchcheck_before_stub", B.getVoidTy(), Arguments);
  B.SetInsertPoint(after(Launch));
  B.SetCurrentDebugLocation(Launch.getDebugLoc());
  callRuntime(B, "__launchcheck_after_stub", B.getVoidTy(), {});
}

void HostInstrumenter::run() {
  SmallVector<Function *> Forwarders;
  SmallVector<CallBase *> Pushes, Others;
  for (Function &F : M) {
    bool Forwards = isForwarder(&F);
    bool IsPush = F.getName() == "__cudaPushCallConfiguration";
    if (Forwards)
      Forwarders.push_back(&F);
    if (!Forwards && !IsPush && !classifyApi(&F))
      continue;
    for (User *U : F.users())
      if (auto *Call = dyn_cast<CallBase>(U); Call &&
                                              Call->getCalledFunction() == &F &&
                                              !isForwarder(Call->getFunction()))
        (IsPush ? Pushes : Others).push_back(Call);
  }

  SmallVector<CallBase *> StubCalls =
      map_to_vector(Pushes, [](CallBase *Push) { return findStubCall(*Push); });
  SmallPtrSet<CallBase *, 16> Paired(from_range, StubCalls);
  for (auto [Push, Launch] : zip(Pushes, StubCalls))
    if (Launch)
      instrumentChevrons(*Push, *Launch);
  for (CallBase *Call : Others)
    if (!Paired.contains(Call))
      instrumentCall(*Call, Sites.recordFor(*Call));
  // Other files and function pointers reach the originals.
  for (Function *F : Forwarders)
    for (CallBase *Call : callsThatLaunch(*F))
      if (std::optional<Api> Info = classifyApi(Call->getCalledFunction()))
        instrumentApi(*Call, *Info, {});
  Sites.finish();
}

void launchcheck::instrumentHost(Module &M, const Plan &P) {
  HostInstrumenter(M, P).run();
  if (P.DropDebugInfo)
    StripDebugInfo(M);
}
