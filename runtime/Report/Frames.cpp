//===- Frames.cpp - The native calls that led to a launch -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/Frames.h"
#include "Driver/LoadedFiles.h"
#include "Driver/Lock.h"
#include "Report/Backtrace.h"
#include "Report/MissingLines.h"
#include "launchcheck/Rules/KernelNames.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <execinfo.h>
#include <map>
#include <unistd.h>
#include <unordered_map>
#include <utility>

using namespace launchcheck;

static void setFunction(Frame &F, const std::string &Symbol) {
  F.Function = shortenName(demangle(Symbol));
  F.InFrameworkNamespace = isFrameworkSymbol(Symbol);
}

namespace {
/// Remembers each address, since a faulty launch may repeat millions of times.
class Symbolizer {
public:
  /// Starts afresh if a library came or went, which libbacktrace cannot follow.
  /// Returns whether it did.
  bool refresh() {
    if (uint64_t Now = loaderGeneration();
        std::exchange(Generation, Now) == Now)
      return false;
    Known.clear();
    State = __launchcheck_backtrace_create_state(nullptr, /*Threaded=*/0,
                                                 ignore, nullptr);
    return true;
  }

  /// Inlining gives one address several frames.
  const std::vector<Frame> &lookUp(uintptr_t Address) {
    auto [It, IsNew] = Known.try_emplace(Address);
    std::vector<Frame> &Frames = It->second;
    if (!IsNew)
      return Frames;
    __launchcheck_backtrace_pcinfo(State, Address, addFrame, ignore, &Frames);
    if (Frames.empty())
      Frames.emplace_back();
    if (Frames.back().Function.empty())
      __launchcheck_backtrace_syminfo(State, Address, setName, ignore,
                                      &Frames.back());
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    std::optional<LoadedFile> File = fileAt(reinterpret_cast<void *>(Address));
    if (!File)
      return Frames;
    for (Frame &F : Frames) {
      F.Module = File->name();
      F.Offset = Address - File->Bias;
      F.InSharedLibrary = *File->Path;
    }
    return Frames;
  }

private:
  static void ignore(void *, const char *, int) {}

  static int addFrame(void *Out, uintptr_t, const char *File, int Line,
                      const char *Function) {
    Frame &F = static_cast<std::vector<Frame> *>(Out)->emplace_back();
    if (File && Line > 0)
      F.Where = {File, unsigned(Line)};
    setName(&F, 0, Function, 0, 0);
    return 0;
  }

  static void setName(void *Out, uintptr_t, const char *Name, uintptr_t,
                      uintptr_t) {
    if (Name)
      setFunction(*static_cast<Frame *>(Out), Name);
  }

  BacktraceState *State = nullptr;
  uint64_t Generation = 0;
  std::unordered_map<uintptr_t, std::vector<Frame>> Known;
};
} // namespace

/// "fill" for "ns::fill<float>".
static std::string_view baseName(std::string_view Name) {
  Name = Name.substr(0, Name.find('<'));
  return Name.substr(Name.find_last_of(": ") + 1);
}

/// Whether the frame is in one of these functions, or in its per-thread form. A
/// user's function may start with the same words.
static bool isOneOf(const Frame &F,
                    std::initializer_list<std::string_view> Names) {
  std::string_view Name = baseName(F.Function);
  return std::find(Names.begin(), Names.end(),
                   Name.substr(0, Name.rfind("_ptsz"))) != Names.end();
}

static bool isLaunchCall(const Frame &F) {
  return contains(F.Function, "__device_stub_") ||
         startsWith(baseName(F.Function), "__cudaLaunch") ||
         isOneOf(F, {"cudaLaunchKernel", "cudaLaunchKernelEx",
                     "cudaLaunchKernelExC", "cudaLaunchCooperativeKernel",
                     "cudaLaunchCooperativeKernelMultiDevice"});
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
  return contains(F.Module, "/libc.so") && isOneOf(F, {"exit", "__GI_exit"});
}

static bool isMachinery(const Frame &F) {
  return isLaunchCall(F) || isOurs(F) ||
         startsWith(baseName(F.Function), "__launchcheck_") ||
         isOneOf(F,
                 {"cudaFuncSetAttribute", "cudaGraphAddKernelNode",
                  "cudaGraphAddNode", "cudaGraphAddNode_v2",
                  "cudaGraphExecKernelNodeSetParams",
                  "cudaGraphExecNodeSetParams", "cudaGraphExecUpdate",
                  "cudaGraphInstantiate", "cudaGraphInstantiateWithFlags",
                  "cudaGraphInstantiateWithParams",
                  "cudaGraphKernelNodeCopyAttributes",
                  "cudaGraphKernelNodeSetAttribute",
                  "cudaGraphKernelNodeSetParams", "cudaGraphNodeSetParams"}) ||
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

/// Looks again for the lines of a module that has some, and lacks others.
static void addMissingLines(std::vector<Frame> &Frames) {
  using Address = std::pair<std::string, uintptr_t>;
  static auto &Known = *new std::map<Address, std::vector<SourceFrame>>;
  auto ModuleOf = [](const Frame &F) {
    return F.InSharedLibrary ? F.Module : concat("/proc/", getpid(), "/exe");
  };
  std::map<std::string, std::vector<uintptr_t>> Wanted;
  for (const Frame &F : Frames)
    if (!F.Where.Line && !Known.count({ModuleOf(F), F.Offset}) &&
        std::any_of(Frames.begin(), Frames.end(), [&](const Frame &Other) {
          return Other.Where.Line && Other.Module == F.Module;
        }))
      Wanted[ModuleOf(F)].push_back(F.Offset);
  for (const auto &[Module, Offsets] : Wanted) {
    std::vector<std::vector<SourceFrame>> Found = askAddr2line(Module, Offsets);
    for (size_t I = 0; I < Offsets.size(); ++I)
      Known[{Module, Offsets[I]}] = Found[I];
  }
  for (const Frame &F : std::exchange(Frames, {})) {
    auto Found =
        F.Where.Line ? Known.end() : Known.find({ModuleOf(F), F.Offset});
    if (Found == Known.end() || Found->second.empty()) {
      Frames.push_back(F);
      continue;
    }
    for (const auto &[Function, File, Line] : Found->second) {
      Frames.emplace_back(F).Where = {File, Line};
      setFunction(Frames.back(), Function);
    }
  }
}

Stack launchcheck::nativeStack(std::string_view KernelName, bool WithAllLines) {
  constexpr int MaxDepth = 64;
  constexpr size_t MostRemembered = 256;
  std::vector<void *> Addresses(MaxDepth);
  Addresses.resize(backtrace(Addresses.data(), MaxDepth));

  Lock Guard;
  static auto &Symbols = *new Symbolizer;
  // Sorting out the frames takes several times as long as a launch.
  static auto &Known =
      *new std::map<std::tuple<std::vector<void *>, std::string, bool>, Stack>;
  if (Symbols.refresh() || Known.size() > MostRemembered)
    Known.clear();
  auto [It, IsNew] =
      Known.try_emplace({Addresses, std::string(KernelName), WithAllLines});
  if (!IsNew)
    return It->second;
  std::vector<Frame> All;
  for (void *Address : Addresses)
    // A return address is just past its call.
    for (const Frame &F :
         Symbols.lookUp(reinterpret_cast<uintptr_t>(Address) - 1))
      All.push_back(F);
  It->second = withoutMachinery(std::move(All), KernelName);
  if (WithAllLines)
    addMissingLines(It->second.Frames);
  return It->second;
}
