//===- Modules.cpp - The loading and unloading of code --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/OtherTargets.h"
#include "Check/Reports.h"
#include "Driver/Context.h"
#include "Driver/Facts.h"
#include "Driver/Libraries.h"
#include "Driver/LoadedFiles.h"
#include "Intercept/Loader/Hook.h"
#include "Intercept/Loader/Passage.h"
#include "Intercept/Loader/RuntimeWatch.h"
#include "Repair/Jit/Compile.h"
#include "Report/Frames.h"
#include "Report/Session.h"
#include "Report/ThreadState.h"
#include "launchcheck/Rules/Text.h"
#include <cudaTypedefs.h>

using namespace launchcheck;

/// A copy costs memory, and is of no use without a correction or arch=.
static bool copiesImages() {
  const Options &O = Session::get().options();
  return O.ChosenMode == Mode::Repair || O.Forced != ForcedTwin::None ||
         !O.OtherTargets.empty();
}

/// With \p Stays, the program keeps the bytes for as long as they are loaded.
static std::shared_ptr<Image> imageInMemory(const void *Start, bool Stays) {
  bool IsWrapper = ptx::isWrapper(Start);
  if (!IsWrapper && !copiesImages())
    return nullptr;
  auto Code = std::make_shared<Image>();
  Code->Parts =
      IsWrapper ? ptx::wrappedImages(Start) : std::vector{ptx::imageAt(Start)};
  for (std::string_view &Part : Code->Parts) {
    // What a compiler has wrapped stays until its file's code is unloaded.
    if (Stays || (IsWrapper && fileAt(Part.data())))
      continue;
    if (!copiesImages())
      return nullptr;
    Part = Code->Copies.emplace_back(Part);
  }
  return Code;
}

static std::shared_ptr<Image> imageInFile(const char *Path) {
  if (!copiesImages())
    return nullptr;
  auto Code = std::make_shared<Image>();
  Code->Obstacle = readFile(Path, Code->Copies.emplace_back());
  Code->Parts = {Code->Copies.back()};
  return Code;
}

static std::shared_ptr<Image> withOptions(std::shared_ptr<Image> Code,
                                          unsigned Count, CUjit_option *Names,
                                          void **Values) {
  if (Code && !Code->Obstacle)
    Code->Obstacle = spellJitOptions(Count, Names, Values, Code->Options);
  return Code;
}

static CUresult loadModuleFile(PFN_cuModuleLoad_v2000 Real, CUmodule *Out,
                               const char *Path) {
  CUresult Result = Real(Out, Path);
  if (!Result)
    noteModule(*Out, imageInFile(Path));
  return Result;
}

static CUresult loadModule(PFN_cuModuleLoadData_v2000 Real, CUmodule *Out,
                           const void *Start) {
  CUresult Result = Real(Out, Start);
  if (!Result)
    noteModule(*Out, imageInMemory(Start, /*Stays=*/false));
  return Result;
}

static CUresult loadModuleWith(PFN_cuModuleLoadDataEx_v2010 Real, CUmodule *Out,
                               const void *Start, unsigned Count,
                               CUjit_option *Names, void **Values) {
  CUresult Result = Real(Out, Start, Count, Names, Values);
  if (!Result)
    noteModule(*Out, withOptions(imageInMemory(Start, /*Stays=*/false), Count,
                                 Names, Values));
  return Result;
}

/// \p Code is a path, or else the image.
template <typename T>
static CUresult
loadLibrary(CUresult (*Real)(CUlibrary *, const T *, CUjit_option *, void **,
                             unsigned, CUlibraryOption *, void **, unsigned),
            CUlibrary *Out, const T *Code, CUjit_option *Names, void **Values,
            unsigned Count, CUlibraryOption *OwnNames, void **OwnValues,
            unsigned OwnCount) {
  CUresult Result =
      Real(Out, Code, Names, Values, Count, OwnNames, OwnValues, OwnCount);
  if (Result)
    return Result;
  // cuBLAS names this option and gives no values.
  bool Stays = false;
  for (unsigned I = 0; I < OwnCount; ++I)
    Stays |= OwnNames[I] == CU_LIBRARY_BINARY_IS_PRESERVED &&
             (!OwnValues || OwnValues[I]);
  std::shared_ptr<Image> Loaded;
  if constexpr (std::is_same_v<T, char>)
    Loaded = imageInFile(Code);
  else
    Loaded = imageInMemory(Code, Stays);
  noteLibrary(*Out, withOptions(Loaded, Count, Names, Values));
  return Result;
}

template <typename Handle>
static CUresult unload(CUresult (*Real)(Handle), Handle Loaded) {
  // Once it is gone, another thread's load may be given its address.
  noteUnload(Loaded);
  ++Unloads;
  CUresult Result = Real(Loaded);
  ++Unloads;
  return Result;
}

static bool isFailureToLoad(CUresult Result) {
  return Result == CUDA_ERROR_OUT_OF_MEMORY ||
         Result == CUDA_ERROR_INVALID_IMAGE ||
         Result == CUDA_ERROR_INVALID_PTX ||
         Result == CUDA_ERROR_JIT_COMPILER_NOT_FOUND ||
         Result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION ||
         Result == CUDA_ERROR_JIT_COMPILATION_DISABLED ||
         Result == CUDA_ERROR_INVALID_SOURCE ||
         Result == CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND ||
         Result == CUDA_ERROR_SHARED_OBJECT_INIT_FAILED;
}

/// A launch of a kernel that cannot be loaded never reaches the driver, and the
/// runtime library asks only once.
static void afterLookup(CUresult Result, const char *Symbol) {
  if (isFailureToLoad(Result))
    Session::get().warnUnchecked(
        concat("a kernel failed to load, with ", errorName(Result),
               ", so any launch of it fails and is not checked"));
  if (Result != CUDA_ERROR_NO_BINARY_FOR_GPU)
    return;
  watchForMissingImages();
  if (!passage::isOurs() || !nativeStack("").WithinLaunch)
    return;
  reportMissingImage(nullptr, Symbol, currentDevice());
  threadState().Explained = true;
  passage::noteRefusal();
}

static CUresult getKernel(PFN_cuLibraryGetKernel_v12000 Real, CUkernel *Out,
                          CUlibrary Library, const char *Symbol) {
  noteLibraryUse(Library);
  CUresult Result = Real(Out, Library, Symbol);
  afterLookup(Result, Symbol);
  return Result;
}

static CUresult getModule(PFN_cuLibraryGetModule_v12000 Real, CUmodule *Out,
                          CUlibrary Library) {
  noteLibraryUse(Library);
  return Real(Out, Library);
}

static CUresult listKernels(PFN_cuLibraryEnumerateKernels_v12040 Real,
                            CUkernel *Out, unsigned Count, CUlibrary Library) {
  noteLibraryUse(Library);
  return Real(Out, Count, Library);
}

template <typename... Ts>
[[gnu::hot]] static CUresult getFunction(CUresult (*Real)(CUfunction *, Ts...),
                                         CUfunction *Out, Ts... Which) {
  CUresult Result = Real(Out, Which...);
  if (!Result && NeedsFunctions)
    noteFoundFunction(*Out);
  return Result;
}

template <typename Handle, typename... Ts>
static CUresult getAttribute(CUresult (*Real)(int *, CUfunction_attribute,
                                              Handle, Ts...),
                             int *Out, CUfunction_attribute Attribute,
                             Handle Kernel, Ts... Device) {
  CUresult Result = Real(Out, Attribute, Kernel, Device...);
  if (!Result && (Attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ||
                  Attribute == CU_FUNC_ATTRIBUTE_NUM_REGS))
    noteLimitQuery(Kernel);
  return Result;
}

/// \p Ts are the flags that one form adds.
template <typename... Ts>
static CUresult
suggestBlock(CUresult (*Real)(int *, int *, CUfunction, CUoccupancyB2DSize,
                              size_t, int, Ts...),
             int *Grid, int *Block, CUfunction Kernel,
             CUoccupancyB2DSize BytesFor, size_t Bytes, int Most, Ts... Flags) {
  CUresult Result = Real(Grid, Block, Kernel, BytesFor, Bytes, Most, Flags...);
  if (!Result)
    noteLimitQuery(Kernel);
  return Result;
}

std::vector<Hook> launchcheck::moduleHooks() {
  return {{"cuModuleLoad", "", 2000, Wrap<loadModuleFile>},
          {"cuModuleLoadData", "", 2000, Wrap<loadModule>},
          {"cuModuleLoadDataEx", "", 2010, Wrap<loadModuleWith>},
          {"cuModuleLoadFatBinary", "", 2000, Wrap<loadModule>},
          {"cuModuleUnload", "", 2000, Wrap<unload<CUmodule>>},
          {"cuModuleGetFunction", "", 2000,
           Wrap<getFunction<CUmodule, const char *>>},
          {"cuLibraryLoadData", "", 12000, Wrap<loadLibrary<void>>},
          {"cuLibraryLoadFromFile", "", 12000, Wrap<loadLibrary<char>>},
          {"cuLibraryUnload", "", 12000, Wrap<unload<CUlibrary>>},
          {"cuLibraryGetKernel", "", 12000, Wrap<getKernel>},
          {"cuLibraryGetModule", "", 12000, Wrap<getModule>},
          {"cuLibraryEnumerateKernels", "", 12040, Wrap<listKernels>},
          {"cuKernelGetFunction", "", 12000, Wrap<getFunction<CUkernel>>},
          {"cuFuncGetAttribute", "", 2020, Wrap<getAttribute<CUfunction>>},
          {"cuKernelGetAttribute", "", 12000,
           Wrap<getAttribute<CUkernel, CUdevice>>},
          {"cuOccupancyMaxPotentialBlockSize", "", 6050, Wrap<suggestBlock<>>},
          {"cuOccupancyMaxPotentialBlockSizeWithFlags", "", 7000,
           Wrap<suggestBlock<unsigned>>}};
}
