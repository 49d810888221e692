//===- Profiling.cpp - Counting a launch in the profile -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Profiling.h"
#include "Driver/Context.h"
#include "Driver/Lock.h"
#include "Report/Origin.h"
#include "Report/Session.h"
#include "Report/ThreadState.h"
#include "launchcheck/Rules/TwinShape.h"
#include <utility>

using namespace launchcheck;

namespace {
struct KnownKernel {
  KernelProfile Resources;
  /// The Lock guards it.
  Peaks Largest;
};

/// Null for a twin, since a corrected launch is recorded as it was asked for.
using Entry = std::shared_ptr<KnownKernel>;

struct KnownKernels {
  uint64_t UnloadsSeen = 0;
  std::map<std::pair<const void *, uint64_t>, Entry> ByHandle;
};
} // namespace

/// The Lock guards it.
static KnownKernels &knownKernels() {
  static auto &Instance = *new KnownKernels;
  return Instance;
}

void launchcheck::forgetLargestLaunches() {
  Lock Guard;
  knownKernels().ByHandle.clear();
}

static Place placeOfLaunch(const Request &R, const std::string &Symbol) {
  UserCode &Users = Session::get().userCode();
  // Native frames would need the symbols of a library such as PyTorch.
  if (std::optional<Place> Line =
          pythonPlace([&](const Frame &F) { return Users.holds(F); }))
    return *Line;
  return Origin(R.Site ? R.Site : threadState().Site, Symbol, Users).place();
}

void launchcheck::recordRefused(const KernelProfile &Kernel, const Request &R) {
  Session::get().recordLaunch(Kernel, R.Shape, /*Refused=*/true,
                              placeOfLaunch(R, Kernel.Symbol));
}

void launchcheck::recordInProfile(
    const Request &R, uint64_t Context, bool Refused,
    const std::function<std::optional<KernelProfile>()> &Query) {
  KnownKernels &Known = knownKernels();
  std::optional<Entry> Kernel;
  // A place is costly, so only a launch that sets a record gets one.
  bool IsLargest = true;
  {
    Lock Guard;
    if (uint64_t Now = Unloads; std::exchange(Known.UnloadsSeen, Now) != Now)
      Known.ByHandle.clear();
    if (auto It = Known.ByHandle.find({R.Handle, Context});
        It != Known.ByHandle.end()) {
      Kernel = It->second;
      IsLargest = *Kernel && (*Kernel)->Largest.raise(Peaks::of(R.Shape));
    }
  }
  if (!Kernel) {
    std::optional<KernelProfile> New = Query();
    if (!New)
      return;
    Kernel = isTwinSymbol(New->Symbol)
                 ? nullptr
                 : std::make_shared<KnownKernel>(
                       KnownKernel{std::move(*New), Peaks::of(R.Shape)});
    Lock Guard;
    Known.ByHandle[{R.Handle, Context}] = *Kernel;
  }
  if (!*Kernel)
    return;
  const KernelProfile &K = (*Kernel)->Resources;
  Session::get().recordLaunch(K, R.Shape, Refused,
                              IsLargest ? placeOfLaunch(R, K.Symbol) : Place());
}

std::optional<KernelProfile> launchcheck::queryProfile(const Request &R) {
  ContextScope Scope(R);
  std::optional<Facts> F = queryFacts(R);
  return F ? std::optional(F->profile()) : std::nullopt;
}

void launchcheck::recordInProfile(const Request &R, bool Refused) {
  recordInProfile(R, contextId(R), Refused, [&] { return queryProfile(R); });
}
