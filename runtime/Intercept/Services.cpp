//===- Services.cpp - What serves instrumented code -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Intercept/Services.h"
#include "Check/Checker.h"
#include "Check/Profiling.h"
#include "Driver/LoadedFiles.h"
#include "Driver/Once.h"
#include "Intercept/Callbacks.h"
#include "Report/Session.h"
#include "Report/ThreadState.h"
#include <cstring>
#include <dlfcn.h>
#include <utility>

using namespace launchcheck;

namespace {
/// A launch whose stub is being called.
struct StubCall {
  Request Asked;
  int ErrorBefore = 0;
  bool Active = false;
};
} // namespace

static thread_local StubCall Pending;

static int peekAtLastError(const Request &R) {
  return reinterpret_cast<int (*)()>(R.Site->Owner->PeekAtLastError)();
}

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
  if (!Session::get().options().ProfilePath.empty() &&
      !Session::isProfiling() && !std::getenv(environment::Injected))
    profileThroughCupti();
}

/// A stub does not know its caller's place, which the caller left for it.
static const Request &withCallerSite(const Request &R, Request &Storage,
                                     abi::Site &Site) {
  if (R.Site->File || !Pending.Asked.Site || Pending.Asked.Handle != R.Handle)
    return R; // NOLINT(bugprone-return-const-ref-from-parameter)
  Pending.Active = false;
  Site = *Pending.Asked.Site;
  Site.Owner = R.Site->Owner;
  Site.Flags = R.Site->Flags;
  Storage = R;
  Storage.Site = &Site;
  return Storage;
}

[[gnu::noinline]] static bool beforeLaunchInStub(const Request &R) {
  Request Storage;
  abi::Site Site;
  return beforeLaunch(withCallerSite(R, Storage, Site));
}

// What a valid launch runs is marked hot, so that it shares one page.
[[gnu::hot]] static bool before(const Request &R) {
  threadState() = {R.Site, /*Claimed=*/true};
  if (!(R.Site->File ? beforeLaunch(R) : beforeLaunchInStub(R)))
    return false;
  threadState() = {};
  return true;
}

[[gnu::hot]] static void after(const Request &R, int Result) {
  ThreadState &State = threadState();
  // CUDA 12's runtime library refuses some launches before the driver sees
  // them.
  if (Result == cudaErrorInvalidConfiguration && !State.Recorded &&
      Session::isProfiling())
    if (std::optional<KernelProfile> Kernel = queryProfile(R))
      recordRefused(*Kernel, R);
  if (Result && !State.Explained) {
    Request Storage;
    abi::Site Site;
    afterRefusal(withCallerSite(R, Storage, Site), Result);
  }
  State = {};
}

static void beforeStub(const Request &R) {
  // launchcheck-run can correct the launch of a stub that is not instrumented.
  static const bool LoaderCorrects =
      std::getenv(environment::Injected) &&
      Session::get().mode(nullptr) == Mode::Repair;
  // Only an opt-in can be made here. An instrumented stub does the rest.
  if (R.Shape.DynamicShared && R.Shape.DynamicShared <= UINT32_MAX &&
      Session::get().mode(R.Site) == Mode::Repair)
    before(R);
  threadState() = {R.Site, /*Claimed=*/!LoaderCorrects};
  Pending = {R, peekAtLastError(R), /*Active=*/true};
}

static void afterStub() {
  StubCall Call = std::exchange(Pending, {});
  if (!Call.Active)
    return;
  // The stub drops the result. An error that was there before tells nothing.
  int Error = peekAtLastError(Call.Asked);
  after(Call.Asked,
        Error && (Error != Call.ErrorBefore || breaksRule(Call.Asked)) ? Error
                                                                       : 0);
}

static constexpr Services Own = {addModule,  before,    after,
                                 beforeStub, afterStub, mayAccessNode};

/// Names the layouts of Services and Request.
static constexpr const char *Version = "4";

/// Null for a version that this copy does not know.
extern "C" __attribute__((visibility("default"))) const Services *
__launchcheck_services(const char *Wanted) {
  return std::strcmp(Wanted, Version) ? nullptr : &Own;
}

static const Services *servicesOf(const char *Path) {
  void *Library = dlopen(Path, RTLD_LAZY);
  if (!Library)
    return nullptr;
  auto Get = reinterpret_cast<decltype(&__launchcheck_services)>(
      dlsym(Library, "__launchcheck_services"));
  return Get ? Get(Version) : nullptr;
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
  return *once<findServices>();
}
