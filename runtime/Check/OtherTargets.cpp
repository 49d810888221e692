//===- OtherTargets.cpp - The option arch= --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/OtherTargets.h"
#include "Check/Reports.h"
#include "Driver/Libraries.h"
#include "Frames/Frame.h"
#include "Host/SlowPath.h"
#include "Report/Session.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;

/// By symbol, which is the same in every context.
static std::set<std::string> &queriedKernels() {
  static auto &All = *new std::set<std::string>;
  return All;
}

void launchcheck::noteLimitQuery(const void *Handle) {
  if (Hot.JudgesValid)
    slowPath([&] {
      if (const char *Symbol;
          !driver()->cuFuncGetName(&Symbol, resolveFunction({nullptr, Handle})))
        queriedKernels().insert(Symbol);
    });
}

/// Whether a library would launch another kernel on \p Other. NVIDIA's choose
/// by the device, and others put an architecture into a kernel's name.
static bool isChosenForDevice(const Request &R, const Facts &F,
                              const Device &Other) {
  if (F.Target->Capability != Other.Capability)
    for (const char *Prefix : {"sm", "sm_", "Sm", "SM"})
      if (contains(F.Symbol, concat(Prefix, F.Target->Capability)))
        return true;
  return !R.Site && nativeStack().WithinVendorLibrary;
}

/// The kernel's registers on \p Other if they are too many for the launch, or
/// else 0.
static uint32_t excessRegisters(const Request &R, const Facts &Here,
                                const Device &Other) {
  auto Fits = [&](uint32_t Registers) {
    return volume(R.Shape.Block) <= threadsFittingRegisters(Registers, Other);
  };
  if (Other.Capability == Here.Target->Capability ||
      Fits(MaxRegistersPerThread))
    return 0;
  auto *Find = FindRegisters.load();
  uint32_t Registers = Find ? Find(Here, Other.Capability) : 0;
  if (Registers && Fits(Registers))
    return 0;
  if (Registers && !queriedKernels().count(Here.Symbol))
    return Registers;
  Session::get().warnOnce(
      !Find       ? "arch= covers registers only under launchcheck-run"
      : Registers ? "arch= does not cover the registers of a kernel whose "
                    "limits the program asks for"
                  : concat("arch= does not cover the registers of kernels that "
                           "have no machine code for ",
                           Other.Name));
  return 0;
}

void launchcheck::checkOtherTargets(const Request &R, const Facts &Here) {
  Facts F = Here;
  // An opt-in belongs to this device.
  F.Resources.SharedAllowance.reset();
  for (const Device &Other :
       std::vector(Session::get().options().OtherTargets)) {
    F.Target = &Other;
    F.Resources.Registers = excessRegisters(R, Here, Other);
    std::vector<Fault> Faults = F.check(R.Shape);
    if (!Faults.empty() && isChosenForDevice(R, Here, Other)) {
      Session::get().warnOnce("arch= does not cover the kernels that a library "
                              "chooses for this device");
      continue;
    }
    for (const Fault &Each : Faults)
      reportFault(R, F, Each, "",
                  concat(" runs on this device with ", formatLaunch(R.Shape),
                         ", and would fail on ", Other.Name));
  }
}
