//===- Start.cpp - Finds the launches that no hook sees -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// As CUDA starts, this finds the copies of it that can refuse a launch past our
// hooks, and has CUPTI watch those.
//
//===----------------------------------------------------------------------===//

#include "Frames/Frame.h"
#include "Intercept/Hooks/Hook.h"

using namespace launchcheck;

/// A runtime library asks for cuInit and the driver's other functions, gets an
/// export table, which other bindings do not, and then calls cuInit.
static thread_local struct {
  int NewestVersion;
  bool HasLaunch;
  /// The file with a CUDA 12 runtime library that is starting.
  const char *File;
  /// A shared one was making a launch when it was hooked.
  bool IsWithinLaunch;
} Starting;

/// What goes unseen if CUPTI is taken from us.
static const std::string *OnlyWatched;

Failure launchcheck::watchBesideHooks(Watched What) {
  Failure Result = startWatch(What);
  if (!Result)
    hookLibraries("/libcupti");
  return Result;
}

void launchcheck::hookCudart() {
  // Once a function is hooked, the loader no longer knows its name.
  for (void *Address : returnAddresses()) {
    Dl_info Info{};
    if (auto File = fileAt(Address); File && contains(File->Path, "/libcudart"))
      stepAside([&] { dladdr(Address, &Info); });
    Starting.IsWithinLaunch |=
        Info.dli_sname && contains(Info.dli_sname, "cudaLaunch");
  }
  if (Failure Path = hookLibraries("/libcudart"))
    warnUnchecked("the system forbids us to intercept the calls to '", *Path,
                  "', so some launches are not checked");
}

void launchcheck::noteLookup(std::string_view Function, int Version) {
  bool IsFirst = Function == "cuInit";
  Starting.NewestVersion =
      std::max(IsFirst ? 0 : Starting.NewestVersion, Version);
  Starting.HasLaunch =
      !IsFirst && (Starting.HasLaunch || Function == "cuLaunchKernel");
}

static const char *callingFile() {
  for (void *Address : returnAddresses())
    if (auto File = fileAt(Address);
        File && !containsAny(File->Path, {"/liblaunchcheck_rt", "/libcuda.so"}))
      return File->name();
  return "";
}

static CUresult getExportTable(PFN_cuGetExportTable_v3000 Real,
                               const void **Out, const CUuuid *Id) {
  if (std::exchange(Starting.HasLaunch, false))
    slowPath([] {
      Starting.File = Starting.NewestVersion < Cuda13 ? callingFile() : nullptr;
      hookCudart();
    });
  return Real(Out, Id);
}

static void watchStaticCudart(const char *File) {
  WhyOnlyWatched =
      "CUDA 12's runtime library refuses it before the driver sees it, "
      "and is linked statically; link with -cudart=shared (in CMake, "
      "CMAKE_CUDA_RUNTIME_LIBRARY=Shared)";
  if (!OnlyWatched)
    OnlyWatched = new std::string(concat(
        "a bad grid or block is not seen in '", File,
        "', whose static CUDA 12 runtime library refuses those by itself; "
        "-cudart=shared needs no CUPTI"));
  if (Failure F = watchBesideHooks(Watched::Cudart))
    warnUnchecked(*F, ", so ", *OnlyWatched);
}

static void watchFirstLaunch() {
  WhyOnlyWatched =
      "it is the process's first call to CUDA 12, whose runtime library "
      "refuses it before it can be hooked; call cudaFree(0) first";
  if (Failure F = watchBesideHooks(Watched::Cudart))
    warnUnchecked(
        *F,
        ", so the process's first call to CUDA 12, a launch, is not checked");
}

static CUresult initialize(PFN_cuInit_v2000 Real, unsigned Flags) {
  auto Caller = std::exchange(Starting, {});
  CUresult Result = Real(Flags);
  if (!Result)
    SawCuda = true;
  if (Result || Caller.File)
    slowPath([&] {
      if (Result)
        warnUnchecked("CUDA failed to start, with ", errorName(Result),
                      ", so launches are not checked");
      else if (!containsAny(Caller.File, {"/libcudart", "/libcupti"}))
        watchStaticCudart(Caller.File);
      else if (Caller.IsWithinLaunch)
        watchFirstLaunch();
    });
  return Result;
}

/// \p Ts is the record that version 2 adds.
template <typename... Ts>
static CUptiResult
subscribe(CUptiResult (*Real)(CUpti_SubscriberHandle *, CUpti_CallbackFunc,
                              void *, Ts...),
          CUpti_SubscriberHandle *Out, CUpti_CallbackFunc Callback, void *Data,
          Ts... Rest) {
  slowPath([] {
    if (stopWatch() && OnlyWatched)
      warnUnchecked("another tool has asked for CUPTI, so ", *OnlyWatched);
  });
  return Real(Out, Callback, Data, Rest...);
}

static void watchBypass(const char *Driver) {
  std::string Cause = concat("the driver '", Driver,
                             "' was loaded past the libcuda.so.1 that "
                             "launchcheck-run puts first on LD_LIBRARY_PATH");
  if (!gatherHooks())
    return warnUnchecked(Cause,
                         ", beside another, so its launches are not checked");
  WhyOnlyWatched = "the driver was loaded past launchcheck-run";
  OnlyWatched = new std::string("later launches are not checked");
  if (Failure F = watchBesideHooks(Watched::All))
    warnUnchecked(Cause, ", and ", *F, ", so its launches are not checked");
  else if (Hot.JudgesValid)
    warnUnchecked(Cause, ", so its valid launches are not checked");
  else
    Session::get().warnOnce(
        Cause +
        ", so its launches are checked through CUPTI, and none is corrected");
}

/// Any driver calls this as it starts, since CUDA_INJECTION64_PATH names us.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  slowPath([Caller = __builtin_return_address(0)] {
    if (auto File = fileAt(Caller);
        File && !(CountsCaptures && File->Path == driverPath()))
      watchBypass(File->Path);
  });
  return 1;
}

std::vector<Hook> launchcheck::startHooks() {
  return {
#define START_HOOK LAUNCHCHECK_HOOK
#define CUPTI_HOOK LAUNCHCHECK_HOOK
#include "Intercept/Hooks/Hooks.def"
  };
}
