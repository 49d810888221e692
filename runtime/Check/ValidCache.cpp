//===- ValidCache.cpp - Launches known to be valid, without a lock --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/ValidCache.h"
#include "Driver/Context.h"
#include "Host/LoadedFiles.h"
#include "launchcheck/Rules/Check.h"
#include <pthread.h>

using namespace launchcheck;

namespace {
/// Where the current shared-memory allowance comes from.
enum class Ask : uint8_t { Nobody, Kernel, Function };

/// One cache line: the driver's work evicts ours between launches.
struct alignas(64) Entry {
  const void *Handle;
  /// Ids are never reused, unlike addresses after a reset or dlclose.
  uint64_t ContextId;
  uint64_t ModuleId;
  /// The CUkernel or CUfunction to ask. Null unless it lives as long as the
  /// launching module does.
  void *Subject;
  Extent MaxGrid;
  std::array<uint16_t, 3> MaxBlock;
  uint16_t MaxThreads;
  uint32_t Allowance;
  /// With one device, a kernel's largest block is the same in every context.
  bool OneDevice;
  Ask Source;
};
} // namespace

static constexpr unsigned Bits = 8;
/// They are on the heap, since a thread's own storage comes out of its stack.
static thread_local Entry *Entries;

static Entry &slot(const void *Handle) {
  return Entries[hashOfHandle(Handle, Bits)];
}

static void allocateEntries() {
  // Unlike a destructor, this leaves them for a launch in a later one.
  static pthread_key_t Key;
  static bool HasKey = !pthread_key_create(
      &Key, [](void *) { delete[] std::exchange(Entries, nullptr); });
  Entries = new Entry[1 << Bits]();
  if (HasKey)
    pthread_setspecific(Key, Entries);
}

static uint64_t moduleId(const Request &R) {
  return R.Site ? R.Site->Owner->Id : ~Unloads.load(std::memory_order_relaxed);
}

/// With one device. A CUkernel outlives contexts, which saves asking for
/// theirs.
static int kernelAllowance(void *Kernel) {
  int Bytes = 0;
  driver()->cuKernelGetAttribute(&Bytes, AllowanceAttribute,
                                 static_cast<CUkernel>(Kernel), 0);
  return Bytes;
}

[[gnu::hot]] bool launchcheck::isKnownValid(const Request &R) {
  if (!Entries)
    return false;
  const Entry &E = slot(R.Handle);
  const Launch &L = R.Shape;
  Ask Source = L.DynamicShared ? E.Source : Ask::Nobody;
  if (E.Handle != R.Handle || E.ModuleId != moduleId(R) ||
      !isWithin(L.Grid, E.MaxGrid) || !isWithin(L.Block, E.MaxBlock) ||
      L.Block[0] * L.Block[1] * L.Block[2] > E.MaxThreads ||
      L.DynamicShared > E.Allowance ||
      ((Source == Ask::Function || !E.OneDevice) &&
       E.ContextId != contextId(R)))
    return false;
  // Faults of clusters and cooperative grids are never corrected, so they can
  // wait for the driver's refusal.
  if (Source == Ask::Nobody)
    return true;
  // A CUkernel has a function in each context.
  std::optional<ContextScope> Scope;
  if (!E.Subject)
    Scope.emplace(R);
  return int(L.DynamicShared) <=
         (Source == Ask::Kernel
              ? kernelAllowance(E.Subject)
              : functionAttribute(E.Subject ? static_cast<CUfunction>(E.Subject)
                                            : resolveFunction(R),
                                  AllowanceAttribute));
}

static bool inSameObject(const void *A, const void *B) {
  std::optional<LoadedFile> File = B ? fileAt(A) : std::nullopt;
  return File && File == fileAt(B);
}

/// The CUkernel of a runtime launch, if its allowance is the one that counts.
/// One that cuFuncSetAttribute sets hides it, so a program that links that
/// function has its CUfunction asked. So has one on CUDA 12, whose runtime
/// library calls it.
static void *kernelToAsk(const Request &R, const Facts &F) {
  const abi::Module &Owner = *R.Site->Owner;
  void *Kernel = nullptr, *Setter;
  int Version = 0;
  if (resolve(RTLD_DEFAULT, "cuFuncSetAttribute", Setter) ||
      reinterpret_cast<int (*)(int *)>(Owner.RuntimeGetVersion)(&Version) ||
      Version < Cuda13 ||
      reinterpret_cast<int (*)(void **, const void *)>(Owner.GetKernel)(
          &Kernel, R.Handle))
    return nullptr;
  return F.Resources.SharedAllowance == kernelAllowance(Kernel) ? Kernel
                                                                : nullptr;
}

void launchcheck::rememberLimits(const Request &R, const Facts &F,
                                 bool LiveAllowance) {
  int Devices = 0;
  driver()->cuDeviceGetCount(&Devices);
  auto [X, Y, Z] = F.Target->MaxBlock;
  if (!Entries)
    allocateEntries();
  Entry &E = slot(R.Handle);
  E = {R.Handle,
       contextId(R),
       moduleId(R),
       inSameObject(R.Handle, R.Site) ? F.Function : nullptr,
       F.Target->MaxGrid,
       {uint16_t(X), uint16_t(Y), uint16_t(Z)},
       uint16_t(F.MaxThreads),
       uint32_t(*F.Resources.SharedAllowance),
       Devices == 1 && R.usesRuntimeApi(),
       LiveAllowance ? Ask::Function : Ask::Nobody};
  void *Kernel = nullptr;
  if (LiveAllowance && E.OneDevice && E.Subject)
    stepAside([&] { Kernel = kernelToAsk(R, F); });
  if (Kernel) {
    E.Subject = Kernel;
    E.Source = Ask::Kernel;
  }
}

void launchcheck::forgetLimits(const Request &R) {
  if (Entries)
    slot(R.Handle) = {};
}
