//===- Modules.cpp - The loading and unloading of code --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/OtherTargets.h"
#include "Check/Reports.h"
#include "Frames/Frame.h"
#include "Intercept/Hooks/Hook.h"
#include "Repair/Jit/Images.h"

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

/// \p Code is a path, or else the image.
template <typename T>
static std::shared_ptr<Image>
imageAt(const T *Code, bool Stays = false, unsigned Count = 0,
        CUjit_option *Names = nullptr, void **Values = nullptr) {
  std::shared_ptr<Image> Loaded;
  if constexpr (!std::is_same_v<T, char>) {
    Loaded = imageInMemory(Code, Stays);
  } else if (copiesImages()) {
    Loaded = std::make_shared<Image>();
    Loaded->Obstacle = readFile(Code, Loaded->Copies.emplace_back());
    Loaded->Parts = {Loaded->Copies.back()};
  }
  if (Loaded && !Loaded->Obstacle)
    Loaded->Obstacle = spellJitOptions(Count, Names, Values, Loaded->Options);
  return Loaded;
}

/// \p Ts are the compiler's options, which one form adds.
template <typename T, typename... Ts>
static CUresult loadModule(CUresult (*Real)(CUmodule *, const T *, Ts...),
                           CUmodule *Out, const T *Code, Ts... Options) {
  CUresult Result = Real(Out, Code, Options...);
  if (!Result)
    slowPath(
        [&] { noteModule(*Out, imageAt(Code, /*Stays=*/false, Options...)); });
  return Result;
}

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
  slowPath(
      [&] { noteLibrary(*Out, imageAt(Code, Stays, Count, Names, Values)); });
  return Result;
}

template <typename Handle>
static CUresult unload(CUresult (*Real)(Handle), Handle Loaded) {
  // Once it is gone, another thread's load may be given its address.
  slowPath([&] { noteUnload(Loaded); });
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
static void afterFailedLookup(CUresult Result, const char *Symbol) {
  if (isFailureToLoad(Result))
    warnUnchecked("a kernel failed to load, with ", errorName(Result),
                  ", so any launch of it fails and is not checked");
  if (Result != CUDA_ERROR_NO_BINARY_FOR_GPU)
    return;
  if (Failure F = watchBesideHooks(Watched::MissingImages))
    Session::get().warnOnce(*F + ", so later launches of a kernel that has no "
                                 "code for this device may go unreported");
  if (InHand || !nativeStack().WithinLaunch)
    return;
  noteRefusal();
  reportMissingImage(nullptr, Symbol, currentDevice());
}

static CUresult getKernel(PFN_cuLibraryGetKernel_v12000 Real, CUkernel *Out,
                          CUlibrary Library, const char *Symbol) {
  CUresult Result = Real(Out, Library, Symbol);
  slowPath([&] {
    Result ? afterFailedLookup(Result, Symbol) : noteLibraryUse(Library);
  });
  return Result;
}

template <typename... Ts>
static CUresult useLibrary(CUresult (*Real)(Ts...), Ts... Arguments) {
  slowPath(
      [&] { noteLibraryUse(std::get<CUlibrary &>(std::tie(Arguments...))); });
  return Real(Arguments...);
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
  return {
#define MODULE_HOOK LAUNCHCHECK_HOOK
#include "Intercept/Hooks/Hooks.def"
  };
}
