//===- Repair.cpp - Carrying out a correction -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Repair/Repair.h"
#include "Driver/Libraries.h"
#include "Host/SlowPath.h"
#include "Repair/Arguments.h"
#include "Repair/LaunchedTwins.h"
#include "Repair/TwinNeeds.h"
#include "launchcheck/Rules/Text.h"
#include <cassert>

using namespace launchcheck;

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
  CUlaunchConfig Config{X,
                        Y,
                        Z,
                        Planned.Shape.Block[0],
                        1,
                        1,
                        unsigned(R.Shape.DynamicShared),
                        R.driverStream(),
                        R.Attributes,
                        R.NumAttributes};
  noteTwinLaunch(Twin, Cause, Arguments.size());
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

/// Plans again after each twin that cannot run.
template <typename Planner>
static Correction carryOut(const Request &R, const Facts &F, Rule Cause,
                           Planner Plan) {
  std::unique_ptr<TwinSource> Twins = FindTwins.load()(R, F);
  for (Setbacks Failed;;) {
    Correction C = Plan(*Twins, Failed);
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

Correction launchcheck::correct(const Request &R, const Facts &F,
                                const std::vector<Fault> &Faults) {
  return carryOut(R, F, Faults[0].Id,
                  [&](TwinSource &Twins, const Setbacks &Failed) {
                    return planCorrection(R, F, Faults, Twins, Failed);
                  });
}

Correction launchcheck::forceTwin(const Request &R, const Facts &F,
                                  ForcedTwin Shape) {
  return carryOut(R, F, Rule::GridDim,
                  [&](TwinSource &Twins, const Setbacks &Failed) {
                    return planForcedTwin(R, F, Shape, Twins, Failed);
                  });
}

std::string launchcheck::describeCorrection(const Correction &C,
                                            const Request &R, const Facts &F) {
  if (const auto *No = std::get_if<Refusal>(&C)) {
    if (No->DriverError)
      return concat(No->Reason, ", with ", errorName(No->DriverError));
    return No->Reason ? No->Reason : FindTwins.load()(R, F)->whyMissing();
  }
  if (std::holds_alternative<SkipLaunch>(C))
    return "skipped the launch, which has no threads";
  if (const auto *Raise = std::get_if<RaiseAllowance>(&C))
    return concat("raised the kernel's allowance to ", Raise->Bytes,
                  " bytes, and launched it as asked");
  const auto &[Kind, Twin, Shape, Asserts, HasFailed] = std::get<TwinLaunch>(C);
  std::string Text =
      concat("launched a twin as grid ", formatExtent(Shape.Grid), ", block ",
             formatExtent(Shape.Block));
  if (Shape.Parameter.Parts.Value > 1)
    Text += concat(", with each block split in ", Shape.Parameter.Parts.Value);
  if (Kind != TwinKind::Plain)
    Text += concat(", compiled for ", Twin.Resources.Registers, " registers");
  Text += "; the kernel sees the shape that was asked for";
  return Asserts ? concat(Text, ", but a failed assert prints the twin's ",
                          describePhysicalIndices(R.Shape, Shape))
                 : Text;
}
