//===- Profiling.cpp - Counting a launch in the profile -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Profiling.h"
#include "Driver/Context.h"
#include "Driver/Lock.h"
#include "Report/Session.h"
#include "launchcheck/Rules/TwinShape.h"
#include <utility>

using namespace launchcheck;

namespace {
/// Null for a twin, since a corrected launch is recorded as it was asked for.
using Entry = std::shared_ptr<const KernelProfile>;

struct KnownKernels {
  uint64_t UnloadsSeen = 0;
  std::map<std::pair<const void *, uint64_t>, Entry> ByHandle;
};
} // namespace

void launchcheck::recordInProfile(
    const Request &R, uint64_t Context, bool Refused,
    const std::function<std::optional<KernelProfile>()> &Query) {
  static auto &Known = *new KnownKernels;
  std::optional<Entry> Kernel;
  {
    Lock Guard;
    if (uint64_t Now = Unloads; std::exchange(Known.UnloadsSeen, Now) != Now)
      Known.ByHandle.clear();
    if (auto It = Known.ByHandle.find({R.Handle, Context});
        It != Known.ByHandle.end())
      Kernel = It->second;
  }
  if (!Kernel) {
    std::optional<KernelProfile> New = Query();
    if (!New)
      return;
    Kernel = isTwinSymbol(New->Symbol)
                 ? nullptr
                 : std::make_shared<KernelProfile>(std::move(*New));
    Lock Guard;
    Known.ByHandle[{R.Handle, Context}] = *Kernel;
  }
  if (*Kernel)
    Session::get().recordLaunch(**Kernel, R.Shape, Refused);
}

std::optional<KernelProfile> launchcheck::queryProfile(const Request &R) {
  ContextScope Scope(R);
  std::optional<Facts> F = queryFacts(R);
  return F ? std::optional(F->profile()) : std::nullopt;
}

void launchcheck::recordInProfile(const Request &R, bool Refused) {
  recordInProfile(R, contextId(R), Refused, [&] { return queryProfile(R); });
}
