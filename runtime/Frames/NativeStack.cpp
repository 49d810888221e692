//===- NativeStack.cpp - The native calls that led to a launch ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Frames/Frame.h"
#include "Host/LoadedFiles.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <map>
#include <unwind.h>
#include <utility>

using namespace launchcheck;

/// "fill" for "ns::fill<float>".
static std::string_view baseName(std::string_view Name) {
  Name = Name.substr(0, Name.find('<'));
  return Name.substr(Name.find_last_of(": ") + 1);
}

/// Whether the frame is in one of these functions, or in its per-thread form. A
/// user's function may start with the same words.
static bool isIn(const Frame &F, std::string_view Names) {
  std::string_view Name = baseName(F.Function);
  return isOneOf(Name.substr(0, Name.rfind("_ptsz")), Names);
}

static bool isLaunchCall(const Frame &F) {
  return contains(F.Function, "__device_stub_") ||
         startsWith(baseName(F.Function), "__cudaLaunch") ||
         isIn(F, "cudaLaunchKernel cudaLaunchKernelEx cudaLaunchKernelExC "
                 "cudaLaunchCooperativeKernel "
                 "cudaLaunchCooperativeKernelMultiDevice");
}

static bool isVendorLibrary(const Frame &F) {
  return containsAny(F.Module, {"/libcublas", "/libcudnn", "/libcudss",
                                "/libcufft", "/libcurand", "/libcusolver",
                                "/libcusparse", "/libcutensor", "/libnccl",
                                "/libnpp", "/libnvinfer", "/libnvjpeg"}) ||
         // Linked statically, they come with names and no lines.
         (!F.Where.Line && containsAny(F.Function, {"cublas", "cudnn", "cufft",
                                                    "cusolver", "cusparse"}));
}

static bool isOurs(const Frame &F) {
  return contains(F.Module, "/liblaunchcheck_rt");
}

static bool isExit(const Frame &F) {
  return contains(F.Module, "/libc.so") && isIn(F, "exit __GI_exit");
}

static bool isMachinery(const Frame &F) {
  return isLaunchCall(F) || isOurs(F) ||
         startsWith(baseName(F.Function), "__launchcheck_") ||
         isIn(F,
              "cudaFuncSetAttribute cudaGraphAddKernelNode cudaGraphAddNode "
              "cudaGraphAddNode_v2 cudaGraphExecKernelNodeSetParams "
              "cudaGraphExecNodeSetParams cudaGraphExecUpdate "
              "cudaGraphInstantiate cudaGraphInstantiateWithFlags "
              "cudaGraphInstantiateWithParams cudaGraphNodeSetParams "
              "cudaGraphKernelNodeCopyAttributes "
              "cudaGraphKernelNodeSetAttribute cudaGraphKernelNodeSetParams") ||
         containsAny(F.Module, {"/libcuda.so", "/libcudart.so", "/libcudart-",
                                "/libcupti"}) ||
         containsAny(F.Where.File, {"/cuda_runtime.h", ".stub.c"});
}

static Stack withoutMachinery(std::vector<Frame> All,
                              std::string_view KernelName) {
  Stack S{std::move(All)};
  std::vector<Frame> &Frames = S.Frames;
  S.WithinLaunch = std::any_of(Frames.begin(), Frames.end(), isLaunchCall);
  S.WithinVendorLibrary =
      std::any_of(Frames.begin(), Frames.end(), isVendorLibrary);
  // Our own exit handler is among the callers of a late destructor.
  std::reverse_iterator Outermost(
      std::find_if(Frames.begin(), Frames.end(), isExit));
  auto First = std::find_if(Outermost, Frames.rend(), isMachinery).base();
  // nvcc wraps each stub in a function with the kernel's name, and Clang's line
  // tables give the stub itself that name.
  if (First != Frames.begin() && First != Frames.end() &&
      isLaunchCall(First[-1]) &&
      (KernelName.empty()
           ? contains(First[-1].Function, baseName(First->Function)) &&
                 contains(First[-1].Function, "__Z")
           : baseName(First->Function) == baseName(KernelName)))
    ++First;
  Frames.erase(Frames.begin(), First);
  auto Main = std::find_if(Frames.begin(), Frames.end(),
                           [](const Frame &F) { return F.Function == "main"; });
  Frames.erase(Main == Frames.end() ? Main : Main + 1, Frames.end());
  Frames.erase(std::remove_if(Frames.begin(), Frames.end(),
                              [](const Frame &F) {
                                return contains(F.Module, "/libc.so") ||
                                       isOurs(F) || F.Function == "_start";
                              }),
               Frames.end());
  return S;
}

std::vector<void *> launchcheck::returnAddresses() {
  constexpr size_t MaxDepth = 96;
  std::vector<void *> Addresses;
  // backtrace would wait for the loader, to load this function.
  _Unwind_Backtrace(
      [](_Unwind_Context *Call, void *Out) {
        auto &All = *static_cast<std::vector<void *> *>(Out);
        if (uintptr_t Address = _Unwind_GetIP(Call))
          // NOLINTNEXTLINE(performance-no-int-to-ptr)
          All.push_back(reinterpret_cast<void *>(Address));
        return All.size() < MaxDepth ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &Addresses);
  return Addresses;
}

Stack launchcheck::nativeStack(const std::string &Symbol, bool WithAllLines) {
  constexpr size_t MostRemembered = 256;
  // Sorting out the frames takes several times as long as a launch.
  using Key = std::tuple<uint64_t, std::vector<void *>, std::string, bool>;
  static auto &Known = *new std::map<Key, Stack>;
  Key Now{loaderGeneration(), returnAddresses(), Symbol, WithAllLines};
  if (auto It = Known.find(Now); It != Known.end())
    return It->second;

  std::vector<Frame> All;
  for (void *Address : std::get<1>(Now))
    for (Frame &F : framesAt(Address))
      All.push_back(std::move(F));
  Stack Found = withoutMachinery(std::move(All), shortenName(demangle(Symbol)));
  if (WithAllLines)
    addMissingLines(Found.Frames);
  if (Known.size() > MostRemembered)
    Known.clear();
  return Known[Now] = Found;
}
