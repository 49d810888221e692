//===- Lookup.cpp - Hands out the hooks -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A program that links the driver, or asks dlsym, gets the functions of
// Shim.cpp. CUDA's runtime library, and most frameworks, ask cuGetProcAddress
// instead.
//
//===----------------------------------------------------------------------===//

#include "Check/OtherTargets.h"
#include "Host/Environment.h"
#include "Intercept/Hooks/Hook.h"
#include "Repair/Jit/Images.h"
#include "Repair/TwinSource.h"

using namespace launchcheck;

static std::atomic<const std::vector<Hook> *> Hooks;

static void *wrap(const Hook &H, void *Real) {
  void *Ours = H.Wrap(Real);
  if (!Ours)
    warnUnchecked("the process has too many copies of ", H.Name,
                  ", so some launches are not checked");
  return Ours ? Ours : Real;
}

Failure launchcheck::hookLibraries(std::string_view Name) {
  Failure Result;
  for (const std::string &Path : loadedPaths(Name))
    stepAside([&] {
      std::map<void *, void *> Replacements;
      // It is never closed, since the hooks keep its addresses.
      void *Library = dlopen(Path.c_str(), RTLD_LAZY | RTLD_NOLOAD), *Real;
      for (const Hook &H : *Hooks)
        if (Library && resolve(Library, H.Symbol, Real) &&
            fileAt(Real)->Path == Path)
          Replacements[Real] = wrap(H, Real);
      if (!rebind(Replacements))
        Result = Path;
    });
  return Result;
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
  noteLookup(Name, Version);
  // The newest form that the version knows. A per-thread one follows its plain
  // one.
  const Hook *H = nullptr;
  for (const Hook &Form : *Hooks)
    if (Form.Name == Name && Form.Since <= Version &&
        (Flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM ||
         !contains(Form.Symbol, "_ptsz")))
      H = &Form;
  // A later CUDA may have a form with other parameters.
  constexpr int NewestKnown = 13000;
  if (void *Known = nullptr;
      H && Version > NewestKnown &&
      (Real(Name, &Known, H->Since, Flags, Ts()...) || Known != *Out))
    warnUnchecked("this release does not know ", Name, " as CUDA ",
                  Version / 1000, '.', Version % 1000 / 10,
                  " has it, so some launches may not be checked");
  else if (H)
    *Out = wrap(*H, *Out);
  return Result;
}

bool launchcheck::gatherHooks() {
  if (Hooks)
    return false;
  auto *All = new std::vector<Hook>{
#define LOOKUP_HOOK LAUNCHCHECK_HOOK
#include "Intercept/Hooks/Hooks.def"
  };
  for (auto *More :
       {startHooks, launchHooks, graphHooks, moduleHooks, cudartHooks})
    for (const Hook &H : More())
      All->push_back(H);
  Hooks = All;
  tellRunner(status::HasDriver);
  Session::get();
  return true;
}

static const Hook *findHook(std::string_view Symbol) {
  for (const Hook &H : *Hooks)
    if (H.Symbol == Symbol)
      return &H;
  return nullptr;
}

static void warnOfLaterForms() {
  std::set<std::string> Unknown;
  forEachImport([&](std::string_view Symbol, void **) {
    if (startsWith(Symbol, "cu") && !findHook(Symbol) &&
        findHook(Symbol.substr(0, Symbol.rfind("_v"))))
      Unknown.emplace(Symbol);
  });
  for (const std::string &Symbol : Unknown)
    warnUnchecked("this release does not know ", Symbol,
                  ", so some launches may not be checked");
}

static void start() {
  // Our own calls must have the real functions.
  driver();
  // If the driver was opened by its path first, CUPTI sees every launch.
  if (!gatherHooks())
    return;
  CountsCaptures = true;
  FindTwins = builtOrCompiledTwinsOf;
  FindRegisters = registersOn;
  // The program's children get no preload of ours.
  if (const char *Before = std::getenv(environment::Preload)) {
    *Before ? setenv("LD_PRELOAD", Before, /*replace=*/1)
            : unsetenv("LD_PRELOAD");
    unsetenv(environment::Preload);
  }
  // This is for a library that opens the driver by its full path.
  hookLibraries(driverPath());
  hookCudart();
  warnOfLaterForms();
}

/// Returns what the shim calls for one of its functions, or null if the driver
/// has none of that name.
extern "C" __attribute__((visibility("default"))) void *
__launchcheck_hook(const char *Symbol) {
  static void *Library;
  if (!Library) {
    Library = dlopen(RealDriver, RTLD_LAZY | RTLD_NOLOAD);
    slowPath([] { start(); });
  }
  void *Real;
  return resolve(Library, Symbol, Real) && CountsCaptures
             ? wrap(*findHook(Symbol), Real)
             : Real;
}
