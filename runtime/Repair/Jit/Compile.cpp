//===- Compile.cpp - Loading a twin with the driver's compiler ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Context.h"
#include "Repair/Jit/Images.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <cstring>

using namespace launchcheck;

Failure launchcheck::spellJitOptions(unsigned Count, const CUjit_option *Names,
                                     void *const *Values, std::string &Out) {
  for (unsigned I = 0; I < Count; ++I) {
    // Some options need no value.
    unsigned Value = Values ? reinterpret_cast<uintptr_t>(Values[I]) : 0;
    switch (Names[I]) {
    case CU_JIT_MAX_REGISTERS:
      Out += Value ? concat(" -maxrregcount=", Value) : "";
      break;
    case CU_JIT_OPTIMIZATION_LEVEL:
      Out += concat(" --opt-level=", Value);
      break;
    case CU_JIT_CACHE_MODE:
      if (Value != CU_JIT_CACHE_OPTION_NONE)
        Out += Value == CU_JIT_CACHE_OPTION_CA ? " -dlcm=ca" : " -dlcm=cg";
      break;
    case CU_JIT_WALL_TIME:
    case CU_JIT_INFO_LOG_BUFFER:
    case CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES:
    case CU_JIT_ERROR_LOG_BUFFER:
    case CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES:
    case CU_JIT_TARGET_FROM_CUCONTEXT:
    case CU_JIT_TARGET:
    case CU_JIT_GENERATE_DEBUG_INFO:
    case CU_JIT_LOG_VERBOSE:
    case CU_JIT_GENERATE_LINE_INFO:
      break;
    default:
      return concat("the kernel was loaded with the CUjit_option ", Names[I],
                    ", which a twin cannot be given");
    }
  }
  return std::nullopt;
}

static Failure findVariables(const Facts &Kernel, const ptx::Kernel &Code,
                             std::vector<uint64_t> &Addresses) {
  for (const std::string &Name : Code.Variables) {
    CUmodule Module;
    CUdeviceptr Address;
    size_t Size;
    if (driver()->cuFuncGetModule(&Module, Kernel.Function) ||
        driver()->cuModuleGetGlobal(&Address, &Size, Module, Name.c_str()))
      return concat("the kernel uses '", demangle(Name),
                    "', whose address the driver does not give");
    Addresses.push_back(Address);
  }
  return std::nullopt;
}

static Image::Twin load(const std::string &Text, const std::string &Name,
                        const ptx::AssemblerOptions &Options) {
  char Log[512] = "";
  std::vector<CUjit_option> Names = {CU_JIT_ERROR_LOG_BUFFER};
  std::vector<void *> Values = {Log};
  auto Add = [&](CUjit_option Option, uintptr_t Value) {
    Names.push_back(Option);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    Values.push_back(reinterpret_cast<void *>(Value));
  };
  Add(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, sizeof(Log) - 1);
  if (Options.OptimizationLevel)
    Add(CU_JIT_OPTIMIZATION_LEVEL, *Options.OptimizationLevel);
  if (Options.CachesInL1)
    Add(CU_JIT_CACHE_MODE,
        *Options.CachesInL1 ? CU_JIT_CACHE_OPTION_CA : CU_JIT_CACHE_OPTION_CG);

  Image::Twin T;
  CUresult Result = driver()->cuModuleLoadDataEx(
      &T.Module, Text.c_str(), Names.size(), Names.data(), Values.data());
  if (Result)
    T.Module = nullptr;
  else
    Result = driver()->cuModuleGetFunction(&T.Function, T.Module, Name.c_str());
  if (!Result)
    return T;
  T.Function = nullptr;
  std::string_view Reason(Log, std::strcspn(Log, "\n"));
  T.Problem =
      Result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION
          ? concat("the driver is too old to compile this toolkit's PTX; "
                   "update it, or ",
                   ptx::BuildWithClang)
          : concat("the driver did not compile the twin: ", errorName(Result),
                   Reason.empty() ? "" : ", ", Reason);
  return T;
}

/// A driver runs the cubins of a later toolkit of its major version, and takes
/// none of its PTX. An instruction means the same in every version that has it,
/// so a twin may claim an older one, and then fails only if it needs the newer.
static std::optional<unsigned> newestPtxOfDriver() {
  constexpr std::pair<int, unsigned> Versions[] = {
      {12040, 84}, {12050, 85}, {12060, 85}, {12070, 86}, {12080, 87},
      {12090, 88}, {13000, 90}, {13010, 91}, {13020, 92}};
  for (auto [Cuda, Ptx] : Versions)
    if (Cuda == driver()->Version)
      return Ptx;
  return std::nullopt;
}

Image::Twin launchcheck::compileTwin(const Facts &Kernel,
                                     const ptx::Kernel &Code,
                                     ptx::TwinRecipe Recipe) {
  RelaxedCaptureMode Relaxed;
  Image::Twin T;
  if (Failure F = findVariables(Kernel, Code, Recipe.Addresses)) {
    T.Problem = *F;
    return T;
  }
  Recipe.NewestVersion = newestPtxOfDriver();
  std::string Text = Code.writeTwin(Recipe);
  // The driver loads its compiler.
  stepAside([&] { T = load(Text, Recipe.Name, Code.Options); });
  return T;
}
