//===- Lookup.cpp - How a program comes by our hooks ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The auditor asks about each symbol that is bound. CUDA's runtime library, and
// most frameworks, get the driver's functions from cuGetProcAddress instead.
//
//===----------------------------------------------------------------------===//

#include "Driver/Facts.h"
#include "Driver/Libraries.h"
#include "Driver/LoadedFiles.h"
#include "Intercept/Loader/Hook.h"
#include "Intercept/Loader/Passage.h"
#include "Intercept/Loader/Protocol.h"
#include "Intercept/Loader/RuntimeWatch.h"
#include "Report/Session.h"
#include "launchcheck/Rules/Text.h"
#include <cassert>
#include <cudaTypedefs.h>
#include <execinfo.h>

using namespace launchcheck;

static const std::vector<Hook> &hooks();

static void *wrap(const Hook &H, void *Real) {
  if (void *Ours = H.Wrap(Real))
    return Ours;
  Session::get().warnUnchecked(concat("the process has too many copies of ",
                                      H.Name,
                                      ", so some launches are not checked"));
  return Real;
}

/// What this thread has asked for since it asked for cuInit, which a runtime
/// library does first.
static thread_local struct {
  int NewestVersion;
  bool HasLaunch;
} Asked;

/// The newest of a function's forms that \p Version knows.
static const Hook *findForm(std::string_view Name, int Version,
                            bool PerThread) {
  const Hook *Best = nullptr;
  // A per-thread form follows its plain one.
  for (const Hook &H : hooks())
    if (H.Name == Name && H.Since <= Version &&
        (PerThread || !contains(H.Suffix, "_ptsz")))
      Best = &H;
  return Best;
}

/// \p Ts is the result that version 2 adds.
template <typename... Ts>
static CUresult getProcAddress(CUresult (*Real)(const char *, void **, int,
                                                cuuint64_t, Ts...),
                               const char *Name, void **Out, int Version,
                               cuuint64_t Flags, Ts... Status) {
  CUresult Result = Real(Name, Out, Version, Flags, Status...);
  if (Result || !Name || !Out || !*Out)
    return Result;
  if (!std::strcmp(Name, "cuInit"))
    Asked = {};
  Asked.NewestVersion = std::max(Asked.NewestVersion, Version);
  Asked.HasLaunch |= !std::strcmp(Name, "cuLaunchKernel");

  const Hook *H = findForm(
      Name, Version, Flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
  if (!H)
    return Result;
  // A later CUDA may have a form with other parameters.
  constexpr int NewestKnown = 13000;
  if (void *Known = nullptr;
      Version > NewestKnown &&
      (Real(Name, &Known, H->Since, Flags, Ts()...) || Known != *Out))
    Session::get().warnUnchecked(concat(
        "this release does not know ", Name, " as CUDA ", Version / 1000, '.',
        Version % 1000 / 10, " has it, so some launches may not be checked"));
  else
    *Out = wrap(*H, *Out);
  return Result;
}

/// The file whose code called the hook that is running.
static const char *callingFile() {
  constexpr int MostFrames = 8;
  void *Frames[MostFrames];
  int Count = backtrace(Frames, MostFrames);
  std::optional<LoadedFile> Own = fileAt(reinterpret_cast<void *>(callingFile));
  for (int I = 0; I < Count; ++I)
    if (std::optional<LoadedFile> Other = fileAt(Frames[I]);
        Other && !(Other == Own))
      return Other->name();
  return "";
}

/// A runtime library calls this once it has the driver's functions, and other
/// bindings of the driver do not. It is followed by a call to cuInit.
static thread_local const char *StaticCudart;

static CUresult getExportTable(PFN_cuGetExportTable_v3000 Real,
                               const void **Out, const CUuuid *Id) {
  constexpr int Cuda13 = 13000;
  if (auto [Version, HasLaunch] = std::exchange(Asked, {});
      HasLaunch && Version < Cuda13)
    if (const char *File = callingFile(); !contains(File, "/libcudart"))
      StaticCudart = File;
  return Real(Out, Id);
}

static CUresult initialize(PFN_cuInit_v2000 Real, unsigned Flags) {
  CUresult Result = Real(Flags);
  const char *Holder = std::exchange(StaticCudart, nullptr);
  if (!Result)
    SawCuda = true;
  if (Result)
    Session::get().warnUnchecked(concat("CUDA failed to start, with ",
                                        errorName(Result),
                                        ", so launches are not checked"));
  else if (Holder)
    watchStaticCudart(Holder);
  return Result;
}

/// \p Ts is the record that version 2 adds.
template <typename... Ts>
static CUptiResult
subscribe(CUptiResult (*Real)(CUpti_SubscriberHandle *, CUpti_CallbackFunc,
                              void *, Ts...),
          CUpti_SubscriberHandle *Out, CUpti_CallbackFunc Callback, void *Data,
          Ts... Rest) {
  yieldCupti();
  return Real(Out, Callback, Data, Rest...);
}

static std::vector<Hook> gatherHooks() {
  std::vector<Hook> All = {
      {"cuGetProcAddress", "", 11030, Wrap<getProcAddress<>>},
      {"cuGetProcAddress", "_v2", 12000,
       Wrap<getProcAddress<CUdriverProcAddressQueryResult *>>},
      {"cuGetExportTable", "", 3000, Wrap<getExportTable>},
      {"cuInit", "", 2000, Wrap<initialize>},
      {"cuptiSubscribe", "", 0, Wrap<subscribe<>>},
      {"cuptiSubscribe", "_v2", 0, Wrap<subscribe<void *>>}};
  for (const std::vector<Hook> &More :
       {launchHooks(), graphHooks(), moduleHooks(), cudartHooks()})
    All.insert(All.end(), More.begin(), More.end());
  assert(std::all_of(All.begin(), All.end(),
                     [](const Hook &H) {
                       return loader::mayBeHooked(std::string(H.Name).c_str());
                     }) &&
         "the auditor would not ask about it");
  CountsCaptures = true;
  preparePassage();
  return All;
}

static const std::vector<Hook> &hooks() {
  static const auto &All = *new std::vector<Hook>(gatherHooks());
  return All;
}

extern "C" __attribute__((
    visibility("default"))) loader::HookFunction __launchcheck_hook;

void *__launchcheck_hook(const char *Name, void *Real,
                         environment::Reader *AtStart) {
  environment::AtStart = AtStart;
  if (!driver()) {
    Session::get().warnUnchecked(
        concat(NoDriver, ", so launches are not checked"));
    return Real;
  }
  static std::atomic<bool> HasTold;
  if (!HasTold.exchange(true))
    Session::get().tellRunner(status::HasDriver);
  for (const Hook &H : hooks())
    if (startsWith(Name, H.Name) && Name + H.Name.size() == H.Suffix)
      return wrap(H, Real);
  for (const Hook &H : hooks())
    if (startsWith(Name, concat(H.Name, "_v")))
      Session::get().warnUnchecked(
          concat("this release does not know ", Name,
                 ", so some launches may not be checked"));
  return Real;
}
