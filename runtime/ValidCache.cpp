//===- ValidCache.cpp - Launches known to be valid, without a lock --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ValidCache.h"
#include "Libraries.h"
#include "launchcheck/Rules/Check.h"
#include <dlfcn.h>

using namespace launchcheck;

namespace {
struct Entry {
  const void *Handle;
  /// Ids are never reused, unlike addresses after a reset or dlclose.
  unsigned long long ContextId;
  uint64_t ModuleId;
  const Device *Target;
  /// Null unless the function lives as long as the launching module does.
  CUfunction Function;
  uint32_t MaxThreads;
  uint32_t Allowance;
  /// With one device, a kernel's largest block is the same in every context.
  bool OneDevice;
};
} // namespace

static Entry &slot(const void *Handle) {
  constexpr unsigned Bits = 8;
  static thread_local Entry Entries[1 << Bits];
  return Entries[reinterpret_cast<uintptr_t>(Handle) * 0x9E3779B97F4A7C15 >>
                 (64 - Bits)];
}

static unsigned long long currentContextId() {
  unsigned long long Id = 0;
  return driver()->cuCtxGetId(nullptr, &Id) ? ~0ULL : Id;
}

static uint64_t moduleId(const Request &R) {
  return R.Site ? R.Site->Owner->Id : 0;
}

static bool within(const Extent &Size, const Extent &Max) {
  // An axis of 0 wraps around, and fails too.
  return Size[0] - 1 < Max[0] && Size[1] - 1 < Max[1] && Size[2] - 1 < Max[2];
}

bool launchcheck::isKnownValid(const Request &R, bool LiveAllowance) {
  const Entry &E = slot(R.Handle);
  const Launch &L = R.Shape;
  if (!E.Target || E.Handle != R.Handle || E.ModuleId != moduleId(R) ||
      !within(L.Grid, E.Target->MaxGrid) ||
      !within(L.Block, E.Target->MaxBlock) || volume(L.Block) > E.MaxThreads ||
      L.DynamicShared > E.Allowance ||
      ((L.DynamicShared || !E.OneDevice) && E.ContextId != currentContextId()))
    return false;
  // Faults of clusters and cooperative grids are never corrected, so they can
  // wait for the driver's refusal.
  return !L.DynamicShared || !LiveAllowance ||
         L.DynamicShared <=
             uint64_t(functionAttribute(
                 E.Function ? E.Function : resolveFunction(R),
                 CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES));
}

static bool inSameObject(const void *A, const void *B) {
  dl_find_object Object;
  return B && !_dl_find_object(const_cast<void *>(A), &Object) &&
         B >= Object.dlfo_map_start && B < Object.dlfo_map_end;
}

void launchcheck::rememberLimits(const Request &R, const Facts &F) {
  int Devices = 0;
  driver()->cuDeviceGetCount(&Devices);
  slot(R.Handle) = {R.Handle,
                    currentContextId(),
                    moduleId(R),
                    F.Target,
                    inSameObject(R.Handle, R.Site) ? F.Function : nullptr,
                    F.MaxThreads,
                    uint32_t(*F.Resources.SharedAllowance),
                    Devices == 1 && R.usesRuntimeApi()};
}
