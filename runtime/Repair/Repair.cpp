//===- Repair.cpp - Carrying out a correction -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Repair/Repair.h"
#include "Driver/Libraries.h"
#include "Host/SlowPath.h"
#include "launchcheck/Rules/Text.h"
#include <cassert>

using namespace launchcheck;

namespace {
struct LaunchedTwin {
  /// The rule that it first corrected.
  Rule Cause;
  size_t Parameters;
};
} // namespace

/// By symbol.
static std::map<std::string, LaunchedTwin, std::less<>> &launchedTwins() {
  static auto &All = *new std::map<std::string, LaunchedTwin, std::less<>>;
  return All;
}

/// 0 if the driver does not say.
static size_t countParameters(const Facts &Twin) {
  // A mangled name fixes the number, in whichever module.
  if (auto It = launchedTwins().find(std::string_view(Twin.Symbol));
      It != launchedTwins().end() && startsWith(Twin.Symbol, "_Z"))
    return It->second.Parameters;
  // The driver has no call for this, and is slow to refuse an index.
  size_t Count = 0;
  for (size_t Offset, Size;
       !driver()->cuFuncGetParamInfo(Twin.Function, Count, &Offset, &Size);)
    ++Count;
  return Count;
}

/// Gives a pointer to each of the \p Count arguments, which the launch has as
/// an array or as one buffer. Returns false if it does not have them all.
static bool listArguments(const Request &R, CUfunction Kernel, size_t Count,
                          std::vector<void *> &Out) {
  char *Buffer = nullptr;
  const size_t *Bytes = nullptr;
  for (void **Item = R.Extra; Item && *Item != CU_LAUNCH_PARAM_END; Item += 2) {
    if (*Item == CU_LAUNCH_PARAM_BUFFER_POINTER)
      Buffer = static_cast<char *>(Item[1]);
    else if (*Item == CU_LAUNCH_PARAM_BUFFER_SIZE)
      Bytes = static_cast<size_t *>(Item[1]);
    else
      return false;
  }
  if (!Count)
    return true;
  if (R.Arguments) {
    Out.assign(R.Arguments, R.Arguments + Count);
    return !Buffer;
  }
  for (size_t I = 0; I < Count; ++I) {
    size_t Offset, Size;
    if (!Buffer || !Bytes ||
        driver()->cuFuncGetParamInfo(Kernel, I, &Offset, &Size) ||
        Offset + Size > *Bytes)
      return false;
    Out.push_back(Buffer + Offset);
  }
  return true;
}

/// Raises the allowance the way that the program would have, since one set on
/// the CUfunction would hide the program's own later calls.
static bool raiseAllowance(const Request &R, CUfunction Function, int Bytes) {
  // Two threads must not undo each other.
  static pid_t Raising;
  Turn Own(Raising);
  auto IsEnough = [&] {
    return functionAttribute(Function, AllowanceAttribute) >= Bytes;
  };
  if (!IsEnough() && R.Handle != Function) {
    CUdevice Ordinal;
    if (R.usesRuntimeApi())
      stepAside([&] {
        reinterpret_cast<int (*)(const void *, int, int)>(
            R.Site->Owner->FuncSetAttribute)(R.Handle, AllowanceAttribute,
                                             Bytes);
      });
    else if (!driver()->cuCtxGetDevice(&Ordinal))
      driver()->cuKernelSetAttribute(
          AllowanceAttribute, Bytes,
          static_cast<CUkernel>(const_cast<void *>(R.Handle)), Ordinal);
  }
  return IsEnough() ||
         !driver()->cuFuncSetAttribute(Function, AllowanceAttribute, Bytes);
}

/// Gives the twin the kernel's opt-ins.
static bool copyAttributes(const Launch &L, const Facts &Kernel,
                           const Facts &Twin) {
  constexpr CUfunction_attribute Carveout =
      CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT;
  if (int Wanted = functionAttribute(Kernel.Function, Carveout);
      Wanted != functionAttribute(Twin.Function, Carveout))
    driver()->cuFuncSetAttribute(Twin.Function, Carveout, Wanted);
  return L.DynamicShared <= Twin.Resources.SharedAllowance ||
         raiseAllowance({nullptr, Twin.Function}, Twin.Function,
                        L.DynamicShared);
}

/// Makes the launch, unless the state of the device is against it.
static std::optional<Refusal> launchTwin(const Request &R, const Facts &F,
                                         TwinLaunch &Planned, TwinSource &Twins,
                                         std::vector<void *> Arguments,
                                         Rule Cause) {
  const Facts &Twin = Planned.Twin;
  if (!copyAttributes(R.Shape, F, Twin))
    return Refusal{"the twin's shared memory does not fit"};
  if (!Twins.canSplit() && Twins.waits(Twin) && !hasResidencyFor(R, F, Twin))
    return Refusal{"the kernel's blocks may wait for each other, and fewer of "
                   "a twin's would run at once"};
  if (const char *Reason = whyNoStack(F, Twin))
    return Refusal{Reason};

  Arguments.push_back(&Planned.Shape.Parameter);

  auto [X, Y, Z] = Planned.Shape.Grid;
  CUlaunchConfig Config{X, Y, Z, Planned.Shape.Block[0], 1, 1};
  Config.sharedMemBytes = R.Shape.DynamicShared;
  Config.hStream = R.driverStream();
  Config.attrs = R.Attributes;
  Config.numAttrs = R.NumAttributes;
  launchedTwins().try_emplace(Twin.Symbol,
                              LaunchedTwin{Cause, Arguments.size()});
  HasLaunchedTwin = true;
  // Once the twin has failed, the driver answers no question.
  Planned.Asserts = Twins.asserts(Twin);
  CUresult Result;
  asProgram([&] {
    Result = driver()->cuLaunchKernelEx(&Config, Twin.Function,
                                        Arguments.data(), nullptr);
  });
  Planned.HasFailed = isSticky(Result);
  if (Result && !Planned.HasFailed)
    return Refusal{"the driver refused the twin too", Result};
  return std::nullopt;
}

Correction launchcheck::correct(const Request &R, const Facts &F,
                                const std::vector<Fault> &Faults,
                                ForcedTwin Forced) {
  Rule Cause = Faults.empty() ? Rule::GridDim : Faults[0].Id;
  std::unique_ptr<TwinSource> Twins = FindTwins.load()(R, F);
  // It plans again after each twin that cannot run.
  for (Setbacks Failed;;) {
    Correction C = Faults.empty()
                       ? planForcedTwin(R, F, Forced, *Twins, Failed)
                       : planCorrection(R, F, Faults, *Twins, Failed);
    if (const auto *Raise = std::get_if<RaiseAllowance>(&C);
        Raise && !raiseAllowance(R, F.Function, Raise->Bytes))
      return Refusal{"the driver refused the opt-in"};
    auto *Planned = std::get_if<TwinLaunch>(&C);
    if (!Planned)
      return C;
    std::vector<void *> Arguments;
    if (size_t Count = countParameters(Planned->Twin);
        !Count || !listArguments(R, F.Function, Count - 1, Arguments))
      return Refusal{"its arguments do not match the kernel's parameters"};
    std::optional<Refusal> Setback =
        launchTwin(R, F, *Planned, *Twins, std::move(Arguments), Cause);
    if (!Setback)
      return C;
    assert(!Failed.count(Planned->Kind) && "this would go on for ever");
    Failed[Planned->Kind] = *Setback;
  }
}

std::optional<Rule> launchcheck::correctedNodeRule(CUgraphNode Node) {
  CUDA_KERNEL_NODE_PARAMS Parameters = {};
  const char *Symbol;
  CUgraphNodeType Type;
  if (!Node || driver()->cuGraphNodeGetType(Node, &Type) ||
      Type != CU_GRAPH_NODE_TYPE_KERNEL ||
      driver()->cuGraphKernelNodeGetParams(Node, &Parameters) ||
      driver()->cuFuncGetName(&Symbol, Parameters.func))
    return std::nullopt;
  auto It = launchedTwins().find(Symbol);
  return It == launchedTwins().end() ? std::nullopt
                                     : std::optional(It->second.Cause);
}
