//===- Services.cpp - What instrumented code asks of us -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Intercept/Services.h"
#include "Check/Checker.h"
#include "Check/Passage.h"
#include "Check/ValidCache.h"
#include "Host/Environment.h"
#include "Host/LoadedFiles.h"
#include "Intercept/Watch.h"

using namespace launchcheck;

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
    if (Hot.Profiles && environment::get(environment::Injected).empty())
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

[[gnu::hot]] static int launch(const Request &R, Callback<int> Make) {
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

static constexpr Services Own = {addModule,  launch,    afterUnseenRefusal,
                                 beforeStub, afterStub, mayAccessNode};

/// Null unless the caller is of the same release.
extern "C" __attribute__((visibility("default"))) const Services *
__launchcheck_services(const char *Version) {
  return Version == std::to_string(abi::Version) ? &Own : nullptr;
}

static const Services *servicesOf(const char *Path) {
  void *Library = dlopen(Path, RTLD_LAZY);
  decltype(&__launchcheck_services) Get;
  return Library && resolve(Library, "__launchcheck_services", Get)
             ? Get(std::to_string(abi::Version).c_str())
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

[[gnu::hot]] const Services &launchcheck::services() {
  // A library's constructor must not wait for another thread's search.
  static std::atomic<const Services *> Found;
  if (!Found)
    Found = findServices();
  return *Found;
}
