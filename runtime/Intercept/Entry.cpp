//===- Entry.cpp - What instrumented code calls ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A launch's entry point takes the arguments of the function that it stands
// for, then the site, the function itself and a result. With a null function
// the launch has been made, and refused with that result.
//
// A process can hold a copy of the runtime in each of its libraries. The entry
// points of all copies use the services of one, so that there is one set of
// counts, one profile and one CUPTI subscriber. A library that is opened with
// RTLD_LOCAL, by a program with no copy, serves itself.
//
//===----------------------------------------------------------------------===//

#include "Check/Checker.h"
#include "Check/ValidCache.h"
#include "Host/Environment.h"
#include "Host/LoadedFiles.h"
#include "Intercept/Watch.h"

using namespace launchcheck;

#define ENTRY extern "C" __attribute__((visibility("default")))

namespace {
struct Services {
  void (*AddModule)(abi::Module &);
  int (*Launch)(const Request &, Callback<int> Make);
  /// For a launch that was proved, or a graph's node.
  void (*AfterRefusal)(const Request &, int Result);
  /// Brackets a call to a host stub that may or may not be instrumented.
  void (*BeforeStub)(const Request &);
  void (*AfterStub)();
  bool (*MayAccessNode)(const abi::Site *, CUgraphNode);
};
} // namespace

/// A launch whose stub is being called. It has no site once it is dealt with.
static thread_local struct {
  Request Asked;
  int ErrorBefore;
  uint64_t RefusalsBefore;
} Stub;

static void addModule(abi::Module &M) {
  static std::atomic<uint64_t> Count;
  if (M.Version != abi::Version) {
    std::fprintf(stderr,
                 "launchcheck: error: '%s' has code that another release of "
                 "LaunchCheck instrumented; rebuild it\n",
                 fileAt(&M)->name());
    std::_Exit(2);
  }
  M.Id = ++Count;
  slowPath([] {
    Session &S = Session::get();
    if (Hot.Profiles && !isUnderRunner())
      if (Failure F = startWatch(Watched::Profile))
        S.warnOnce(*F + ", so no profile is recorded");
  });
}

/// A stub does not know its caller's place, which the caller left for it.
[[gnu::noinline]] static int launchInStub(Request R, Callback<int> Make) {
  abi::Site Site = *R.Site;
  if (Stub.Asked.Site && Stub.Asked.Handle == R.Handle) {
    Site = *std::exchange(Stub.Asked.Site, nullptr);
    Site.Owner = R.Site->Owner;
    Site.Flags = R.Site->Flags;
  }
  R.Site = &Site;
  return checkedLaunch(R, Make);
}

[[gnu::hot]] static int serveLaunch(const Request &R, Callback<int> Make) {
  return R.Site->File ? checkedLaunch(R, Make) : launchInStub(R, Make);
}

static int peekAtLastError(const Request &R) {
  return reinterpret_cast<int (*)()>(R.Site->Owner->PeekAtLastError)();
}

static void beforeStub(const Request &R) {
  Stub = {R, peekAtLastError(R), Hot.Refusals};
  // An instrumented stub does the rest.
  if (R.Shape.DynamicShared && !isKnownValid(R)) {
    InHandScope Scope(R);
    slowPath([&] { judgeSharedSize(R); });
  }
  // launchcheck-run can correct the launch of a stub that is not instrumented.
  InHand = Hot.Corrects ? nullptr : &Stub.Asked;
}

static void afterStub() {
  InHand = nullptr;
  Request R = std::exchange(Stub.Asked, {});
  // The stub drops the result. An error that was there before tells nothing.
  int Error = R.Site ? peekAtLastError(R) : 0;
  bool IsRefused = Error != 0;
  if (Error && Error == Stub.ErrorBefore)
    slowPath([&] { IsRefused = breaksRule(R); });
  if (IsRefused)
    afterRefusal(R, Error, Stub.RefusalsBefore);
}

static constexpr Services Own = {addModule,  serveLaunch, afterUnseenRefusal,
                                 beforeStub, afterStub,   mayAccessNode};

/// Null unless the caller is of the same release.
ENTRY const void *__launchcheck_services(const char *Version) {
  return Version == std::to_string(abi::Version) ? &Own : nullptr;
}

static const Services *servicesOf(const char *Path) {
  void *Library = dlopen(Path, RTLD_LAZY);
  decltype(&__launchcheck_services) Get;
  return Library && resolve(Library, "__launchcheck_services", Get)
             ? static_cast<const Services *>(
                   Get(std::to_string(abi::Version).c_str()))
             : nullptr;
}

[[gnu::noinline]] static const Services *findServices() {
  const char *Injected = std::getenv(environment::Injected);
  const Services *Found = Injected ? servicesOf(Injected) : nullptr;
  if (!Found)
    Found = servicesOf(nullptr);
  if (!Found)
    Found = &Own;
  // The serving copy has an exit handler, so its library has to stay loaded.
  if (std::optional<LoadedFile> File = fileAt(Found))
    dlopen(File->Path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  return Found;
}

/// Those of the copy that serves this process.
[[gnu::hot]] static const Services &services() {
  // A library's constructor must not wait for another thread's search.
  static std::atomic<const Services *> Found;
  if (!Found)
    Found = findServices();
  return *Found;
}

template <typename... Ts>
__attribute__((always_inline)) static inline int
launch(Request R, const abi::Site *Site, void *Real, int Result, Ts... Values) {
  R.Site = Site;
  R.Shape.Cooperative |= bool(Site->Flags & abi::Cooperative);
  if (Real)
    return services().Launch(
        R, [&] { return reinterpret_cast<int (*)(Ts...)>(Real)(Values...); });
  services().AfterRefusal(R, Result);
  return Result;
}

ENTRY void __launchcheck_init(abi::Module *M) { services().AddModule(*M); }

ENTRY __attribute__((hot)) int
__launchcheck_launch(const void *Handle, dim3 Grid, dim3 Block,
                     void **Arguments, size_t Shared, cudaStream_t Stream,
                     const abi::Site *Site, void *Real, int Result) {
  return launch(makeRequest(Handle, Grid, Block, Shared, Stream, Arguments),
                Site, Real, Result, Handle, Grid, Block, Arguments, Shared,
                Stream);
}

ENTRY int __launchcheck_launch_ex(const cudaLaunchConfig_t *Config,
                                  const void *Handle, void **Arguments,
                                  const abi::Site *Site, void *Real,
                                  int Result) {
  return launch(makeRequest(Config, Handle, Arguments), Site, Real, Result,
                Config, Handle, Arguments);
}

ENTRY int __launchcheck_driver_launch(CUfunction Handle, unsigned GridX,
                                      unsigned GridY, unsigned GridZ,
                                      unsigned BlockX, unsigned BlockY,
                                      unsigned BlockZ, unsigned Shared,
                                      CUstream Stream, void **Arguments,
                                      void **Extra, const abi::Site *Site,
                                      void *Real, int Result) {
  Request R =
      makeRequest(Handle, {GridX, GridY, GridZ}, {BlockX, BlockY, BlockZ},
                  Shared, Stream, Arguments, Extra);
  return launch(R, Site, Real, Result, Handle, GridX, GridY, GridZ, BlockX,
                BlockY, BlockZ, Shared, Stream, Arguments, Extra);
}

ENTRY int __launchcheck_driver_launch_cooperative(
    CUfunction Handle, unsigned GridX, unsigned GridY, unsigned GridZ,
    unsigned BlockX, unsigned BlockY, unsigned BlockZ, unsigned Shared,
    CUstream Stream, void **Arguments, const abi::Site *Site, void *Real,
    int Result) {
  return launch(makeRequest(Handle, {GridX, GridY, GridZ},
                            {BlockX, BlockY, BlockZ}, Shared, Stream,
                            Arguments),
                Site, Real, Result, Handle, GridX, GridY, GridZ, BlockX, BlockY,
                BlockZ, Shared, Stream, Arguments);
}

ENTRY int __launchcheck_driver_launch_ex(const CUlaunchConfig *Config,
                                         CUfunction Handle, void **Arguments,
                                         void **Extra, const abi::Site *Site,
                                         void *Real, int Result) {
  return launch(makeRequest(Config, Handle, Arguments, Extra), Site, Real,
                Result, Config, Handle, Arguments, Extra);
}

/// Precedes a call to a stub that is defined elsewhere, or through a pointer.
ENTRY void __launchcheck_before_stub(dim3 Grid, dim3 Block, size_t Shared,
                                     cudaStream_t Stream, const void *Stub,
                                     const abi::Site *Site) {
  Request R = makeRequest(Stub, Grid, Block, Shared, Stream);
  R.Site = Site;
  R.NoTwinBecause = "the kernel's file was not built with launchcheck-clang++ "
                    "--launchcheck=repair";
  services().BeforeStub(R);
}

ENTRY void __launchcheck_after_stub() { services().AfterStub(); }

/// Follows a refused attempt to add or update a graph's kernel node.
ENTRY void __launchcheck_node_refused(const void *Parameters,
                                      const abi::Site *Site, int Result) {
  if (!Parameters)
    return;
  const auto *P = static_cast<const cudaKernelNodeParams *>(Parameters);
  Request R =
      Site->Flags & abi::DriverApi
          ? makeNodeRequest(
                *static_cast<const CUDA_KERNEL_NODE_PARAMS *>(Parameters))
          : makeRequest(P->func, P->gridDim, P->blockDim, P->sharedMemBytes,
                        nullptr);
  R.Site = Site;
  R.NoTwinBecause = BuiltAsNode;
  services().AfterRefusal(R, Result);
}

/// Returns the node, or null to make the call that reads or edits it fail.
ENTRY CUgraphNode __launchcheck_guard_node(CUgraphNode Node,
                                           const abi::Site *Site) {
  return services().MayAccessNode(Site, Node) ? Node : nullptr;
}
