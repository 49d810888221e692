//===- Plan.cpp - Choosing a correction -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Repair/Plan.h"
#include <algorithm>
#include <cassert>
#include <cmath>

using namespace launchcheck;

/// An allow-list, since later drivers bring other attributes. Request holds the
/// meaning of those for cooperative and cluster launches.
static bool suitsAnyShape(const CUlaunchAttribute &Attribute) {
  switch (unsigned(Attribute.id)) {
  case ClusterSizeModeAttribute:
  case SharedMemoryModeAttribute:
  case CU_LAUNCH_ATTRIBUTE_IGNORE:
  case CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW:
  case CU_LAUNCH_ATTRIBUTE_COOPERATIVE:
  case CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION:
  case CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
  case CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION:
  case CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT:
  case CU_LAUNCH_ATTRIBUTE_PRIORITY:
  case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP:
  case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN:
  case CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT:
  case CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE:
  case CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
    return true;
  default:
    return false;
  }
}

static const char *whyNoTwin(const Request &R, const Facts &F) {
  if (R.Shape.Cooperative)
    return "a cooperative launch cannot change shape";
  if (R.Shape.Cluster || F.Resources.RequiredCluster)
    return "a cluster launch cannot change shape";
  if (!std::all_of(R.Attributes, R.Attributes + R.NumAttributes, suitsAnyShape))
    return "it has a launch attribute that may depend on its shape";
  return R.NoTwinBecause;
}

namespace {
class TwinChooser {
public:
  TwinChooser(const Launch &L, const Facts &F, TwinSource &Twins,
              const Setbacks &Failed)
      : L(L), Kernel(F), Target(*F.Target), Twins(Twins), Failed(Failed) {}

  /// Takes the first twin that can run the block whole, or else splits it.
  Correction best(const Device &Limits) const {
    uint64_t Threads = volume(L.Block);
    std::optional<Refusal> First;
    bool PlainFits = false;
    for (TwinKind Kind :
         {TwinKind::Plain, TwinKind::Fitted, TwinKind::Capped}) {
      // Finding a twin may compile it, and the plain one runs no larger block
      // than its kernel.
      if (Kind == TwinKind::Plain && Threads > Kernel.MaxThreads)
        continue;
      std::optional<Facts> Twin = Twins.find(Kind);
      if (!Twin || Threads > Twin->MaxThreads)
        continue;
      PlainFits |= Kind == TwinKind::Plain;
      Correction C = attempt(Kind, *Twin, Twin->MaxThreads, Limits);
      if (!std::holds_alternative<Refusal>(C))
        return C;
      First = First.value_or(std::get<Refusal>(C));
    }
    if (First && (!Twins.canSplit() || PlainFits))
      return *First;
    return split(UINT32_MAX);
  }

  Correction split(uint32_t MaxThreads) const {
    std::optional<Facts> Plain =
        Twins.canSplit() ? Twins.find(TwinKind::Plain) : std::nullopt;
    if (!Plain)
      return Refusal();
    return attempt(TwinKind::Plain, *Plain,
                   std::min(MaxThreads, Plain->MaxThreads), Target);
  }

  Correction capped() const {
    for (TwinKind Kind : {TwinKind::Capped, TwinKind::Fitted})
      if (std::optional<Facts> Twin = Twins.find(Kind))
        return attempt(Kind, *Twin, Twin->MaxThreads, Target);
    return Twins.find(TwinKind::Plain)
               ? Refusal{"the kernel has no capped twin"}
               : Refusal();
  }

private:
  Correction attempt(TwinKind Kind, const Facts &Twin, uint32_t MaxThreads,
                     const Device &Limits) const {
    if (auto It = Failed.find(Kind); It != Failed.end())
      return It->second;
    std::optional<TwinShape> Shape = planTwinShape(L, MaxThreads, Limits);
    if (!Shape)
      return Refusal{"no legal grid is large enough"};
    if (Shape->Parameter.Parts.Value > 1 && !Twins.canSplit())
      return Refusal();
    return TwinLaunch{Kind, Twin, *Shape};
  }

  const Launch &L;
  const Facts &Kernel;
  const Device &Target;
  TwinSource &Twins;
  const Setbacks &Failed;
};
} // namespace

bool launchcheck::isSkippable(const Request &R,
                              const std::vector<Fault> &Faults) {
  return !R.NoTwinBecause && Faults.size() == 1 &&
         Faults[0].Id == Rule::EmptyLaunch;
}

Correction launchcheck::planCorrection(const Request &R, const Facts &F,
                                       const std::vector<Fault> &Faults,
                                       TwinSource &Twins,
                                       const Setbacks &Failed) {
  assert(!Faults.empty() && "a valid launch is never changed");
  for (const Fault &Each : Faults) {
    switch (Each.Id) {
    case Rule::SizeOverflow:
      return Refusal{"the size that was meant is not known"};
    case Rule::EmptyLaunch:
      if (Faults.size() > 1)
        return Refusal{"an empty launch has no work to redo"};
      if (R.NoTwinBecause && R.Site)
        return Refusal{"empty=skip skips only the launches of files that are "
                       "built with --launchcheck=instrument or repair"};
      return Refusal{R.NoTwinBecause ? R.NoTwinBecause
                                     : "empty=skip would skip it"};
    case Rule::SharedOptIn:
      if (R.Shape.Modes.SharedMemory == Permission::Denied)
        return Refusal{"the launch itself rules out an opt-in"};
      break;
    case Rule::SharedMemory:
    case Rule::Cluster:
    case Rule::Cooperative:
      return Refusal{"no other launch has the same meaning"};
    default:
      break;
    }
  }
  if (Faults.size() == 1 && Faults[0].Id == Rule::SharedOptIn)
    return RaiseAllowance{R.Shape.DynamicShared};
  if (const char *Reason = whyNoTwin(R, F))
    return Refusal{Reason};
  return TwinChooser(R.Shape, F, Twins, Failed).best(*F.Target);
}

Correction launchcheck::planForcedTwin(const Request &R, const Facts &F,
                                       ForcedTwin Shape, TwinSource &Twins,
                                       const Setbacks &Failed) {
  if (const char *Reason = whyNoTwin(R, F))
    return Refusal{Reason};
  TwinChooser Choose(R.Shape, F, Twins, Failed);
  if (Shape == ForcedTwin::Cap)
    return Choose.capped();
  if (Shape == ForcedTwin::Split)
    return Choose.split(WarpSize);
  Device Limits = *F.Target;
  // With short axes even a small grid needs all three, and padding.
  if (Shape == ForcedTwin::Fold)
    Limits.MaxGrid[0] = Limits.MaxGrid[1] =
        std::min(std::cbrt(double(volume(R.Shape.Grid))) + 1, 65535.0);
  return Choose.best(Limits);
}

bool launchcheck::keepsResidency(const Launch &L, const Facts &F,
                                 uint32_t OfKernel, uint32_t OfTwin,
                                 uint32_t Multiprocessors) {
  const Device &D = *F.Target;
  // A kernel that cannot run this block sets no bound but the device's.
  if (!OfKernel)
    OfKernel = residentBlocks(L, {0, F.Resources.StaticShared}, D)
                   .value_or(UINT32_MAX);
  return OfTwin >= OfKernel ||
         volume(L.Grid) <= uint64_t(OfTwin) * Multiprocessors;
}
