//===- Repair.cpp - Corrected launches ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Repair/Repair.h"
#include "Driver/Libraries.h"
#include "Driver/Lock.h"
#include "Repair/TwinNeeds.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/TwinShape.h"
#include <atomic>
#include <cmath>

using namespace launchcheck;

static constexpr CUfunction_attribute Allowance =
    CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;

static std::atomic<bool> AnyTwinLaunched;

namespace {
struct LaunchedTwin {
  /// The rule that it first corrected.
  Rule Cause;
  size_t Parameters;
};
} // namespace

/// By symbol.
static std::map<std::string, LaunchedTwin, std::less<>> &launchedTwins() {
  static auto &All = *new std::map<std::string, LaunchedTwin, std::less<>>;
  return All;
}

/// The driver has no call for this, and is slow to refuse an index.
static size_t countParameters(CUfunction Function) {
  size_t Count = 0;
  for (size_t Offset, Size;
       !driver()->cuFuncGetParamInfo(Function, Count, &Offset, &Size);)
    ++Count;
  return Count;
}

static Correction refuse(const char *Reason) {
  return {Correction::None, [Reason] { return Reason; }};
}

/// Raises the allowance the way that the program would have, since one set on
/// the CUfunction would hide the program's own later calls.
static bool raiseAllowance(const Request &R, CUfunction Function, int Bytes) {
  // Two threads must not undo each other. This is not the Lock, which CUPTI's
  // callbacks take from within the driver.
  static std::mutex Raising;
  std::lock_guard Guard(Raising);
  auto IsEnough = [&] {
    return functionAttribute(Function, Allowance) >= Bytes;
  };
  if (!IsEnough() && R.Handle != Function) {
    CUdevice Ordinal;
    if (R.usesRuntimeApi())
      reinterpret_cast<int (*)(const void *, int, int)>(
          R.Site->Owner->FuncSetAttribute)(R.Handle, Allowance, Bytes);
    else if (!driver()->cuCtxGetDevice(&Ordinal))
      driver()->cuKernelSetAttribute(
          Allowance, Bytes, static_cast<CUkernel>(const_cast<void *>(R.Handle)),
          Ordinal);
  }
  return IsEnough() ||
         !driver()->cuFuncSetAttribute(Function, Allowance, Bytes);
}

/// Reads a string from the device without waiting for the program's streams or
/// disturbing a capture.
static std::string readDeviceString(CUmodule Module, const std::string &Name) {
  const Driver &D = *driver();
  CUstreamCaptureMode CaptureMode = CU_STREAM_CAPTURE_MODE_RELAXED;
  D.cuThreadExchangeStreamCaptureMode(&CaptureMode);
  std::string Text;
  CUdeviceptr Address;
  size_t Size;
  CUstream Stream;
  if (!D.cuModuleGetGlobal(&Address, &Size, Module, Name.c_str()) &&
      !D.cuStreamCreate(&Stream, CU_STREAM_NON_BLOCKING)) {
    Text.resize(Size);
    D.cuMemcpyDtoHAsync(Text.data(), Address, Size, Stream);
    D.cuStreamSynchronize(Stream);
    D.cuStreamDestroy(Stream);
  }
  D.cuThreadExchangeStreamCaptureMode(&CaptureMode);
  return Text.substr(0, Text.find('\0'));
}

namespace {
/// The twins of one launch's kernel.
class Twins {
public:
  Twins(const Request &R, const Facts &Original, Rule Cause)
      : R(R), Original(Original), Cause(Cause) {
    if (driver()->cuFuncGetModule(&Module, Original.Function))
      return;
    for (std::string_view Each : suffix::Generations) {
      Generation = Each;
      Plain = find(suffix::Splittable);
      CanSplit = Plain.has_value();
      if (!Plain)
        Plain = find(suffix::Whole);
      if (Plain)
        break;
    }
    // The kernel's limit may be a __launch_bounds__ that sizes its arrays, and
    // that its twin could not be given. Such a kernel has no capped twin.
    if (Plain)
      Plain->MaxThreads = std::min(Plain->MaxThreads, Original.MaxThreads);
  }

  /// Takes the first twin that can run the block whole, or else splits it.
  Correction launchBest(const Device &Limits) const {
    if (!Plain)
      return explainMissing();
    uint64_t Threads = volume(R.Shape.Block);
    std::optional<Correction> Refusal;
    for (std::string_view Suffix :
         {std::string_view(), suffix::Fitted, suffix::Capped}) {
      std::optional<Facts> Twin = Suffix.empty() ? Plain : find(Suffix);
      if (!Twin || Threads > Twin->MaxThreads)
        continue;
      Correction C = launch(*Twin, Twin->MaxThreads, Limits);
      if (C.Result != Correction::None)
        return C;
      if (!Refusal)
        Refusal = std::move(C);
    }
    return Refusal && (!CanSplit || Threads <= Plain->MaxThreads)
               ? *Refusal
               : launchSplit(Plain->MaxThreads);
  }

  Correction launchSplit(uint32_t MaxThreads) const {
    return CanSplit ? launch(*Plain, std::min(MaxThreads, Plain->MaxThreads),
                             *Original.Target)
                    : explainMissing();
  }

  Correction launchCapped() const {
    for (std::string_view Suffix : {suffix::Capped, suffix::Fitted})
      if (std::optional<Facts> Capped = Plain ? find(Suffix) : std::nullopt)
        return launch(*Capped, Capped->MaxThreads, *Original.Target);
    return Plain ? refuse("the kernel has no capped twin") : explainMissing();
  }

private:
  std::optional<Facts> find(std::string_view Suffix) const {
    CUfunction Function;
    std::string Symbol = Original.Symbol;
    Symbol.append(Generation).append(Suffix);
    if (driver()->cuModuleGetFunction(&Function, Module, Symbol.c_str()))
      return std::nullopt;
    return queryFacts(Function);
  }

  Correction explainMissing() const {
    return {
        Correction::None, [Module = Module, Symbol = Original.Symbol,
                           HasTwin = Plain.has_value()] {
          std::string Reason;
          for (std::string_view Suffix : {suffix::Reason, suffix::MergedReason})
            if (Module && Reason.empty())
              Reason = readDeviceString(Module, concat(Symbol, Suffix));
          if (Reason.empty())
            return std::string("the kernel has no twin; compile it with "
                               "launchcheck-clang++ --launchcheck=repair");
          return concat(HasTwin ? "the block cannot be split, since the kernel "
                                : "the kernel ",
                        Reason);
        }};
  }

  /// Gives the twin the kernel's opt-ins.
  bool copyAttributes(const Facts &Twin) const {
    constexpr CUfunction_attribute Carveout =
        CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT;
    if (int Wanted = functionAttribute(Original.Function, Carveout);
        Wanted != functionAttribute(Twin.Function, Carveout))
      driver()->cuFuncSetAttribute(Twin.Function, Carveout, Wanted);
    Request OfTwin;
    OfTwin.Handle = Twin.Function;
    return R.Shape.DynamicShared <= Twin.Resources.SharedAllowance ||
           raiseAllowance(OfTwin, Twin.Function, R.Shape.DynamicShared);
  }

  Correction launch(const Facts &Twin, uint32_t MaxThreads,
                    const Device &Limits) const {
    std::optional<TwinShape> Shape = planTwinShape(R.Shape, MaxThreads, Limits);
    if (!Shape)
      return refuse("no legal grid is large enough");
    if (Shape->Parameter.Parts.Value > 1 && !CanSplit)
      return explainMissing();
    if (!copyAttributes(Twin))
      return refuse("the twin's shared memory does not fit");
    CUstream Stream = !R.Stream && (R.Site->Flags & abi::PerThreadStream)
                          ? CU_STREAM_PER_THREAD
                          : R.Stream;
    if (!CanSplit && !keepsResidency(R.Shape, Original, Twin, Module))
      return refuse("the kernel's blocks may wait for each other, and fewer of "
                    "a twin's would run at once");
    if (!hasStackFor(Original, Twin, Stream))
      return refuse("the twin needs a larger stack, which the driver cannot "
                    "give while other work runs or is captured; raise "
                    "cudaLimitStackSize beforehand");

    size_t Count = rememberedParameters(Twin);
    if (!Count)
      Count = countParameters(Twin.Function);
    if (!Count || (Count > 1 && !R.Arguments))
      return refuse("its arguments are not given as an array");
    std::vector<void *> Arguments(R.Arguments, R.Arguments + Count - 1);
    Arguments.push_back(&Shape->Parameter);

    const Extent &Grid = Shape->Grid;
    CUlaunchConfig Config{Grid[0],
                          Grid[1],
                          Grid[2],
                          Shape->Block[0],
                          1,
                          1,
                          unsigned(R.Shape.DynamicShared),
                          Stream,
                          R.Attributes,
                          R.NumAttributes};
    remember(Twin, Count);
    if (CUresult Result = driver()->cuLaunchKernelEx(&Config, Twin.Function,
                                                     Arguments.data(), nullptr))
      return {Correction::None, [Result] {
                return "the driver refused the twin too, with " +
                       errorName(Result);
              }};
    return {Correction::Done, [Shape = *Shape, Twin,
                               IsCapped = Twin.Function != Plain->Function] {
              std::string Text =
                  concat("launched a twin as grid ", formatExtent(Shape.Grid),
                         ", block ", formatExtent(Shape.Block));
              if (Shape.Parameter.Parts.Value > 1)
                Text += concat(", with each block split in ",
                               Shape.Parameter.Parts.Value);
              if (IsCapped)
                Text += concat(", compiled for ", Twin.Resources.Registers,
                               " registers");
              return Text + "; the kernel sees the shape that was asked for";
            }};
  }

  /// A mangled name fixes the number, in whichever module. Zero if not known.
  static size_t rememberedParameters(const Facts &Twin) {
    Lock Guard;
    auto It = launchedTwins().find(std::string_view(Twin.Symbol));
    return It != launchedTwins().end() && startsWith(Twin.Symbol, "_Z")
               ? It->second.Parameters
               : 0;
  }

  void remember(const Facts &Twin, size_t Parameters) const {
    Lock Guard;
    if (!launchedTwins().count(std::string_view(Twin.Symbol)))
      launchedTwins().emplace(Twin.Symbol, LaunchedTwin{Cause, Parameters});
    AnyTwinLaunched = true;
  }

  const Request &R;
  const Facts &Original;
  Rule Cause;
  CUmodule Module = nullptr;
  std::string_view Generation;
  std::optional<Facts> Plain;
  bool CanSplit = false;
};
} // namespace

/// An allow-list, since later drivers bring other attributes. Request holds the
/// meaning of those for cooperative and cluster launches.
static bool suitsAnyShape(const CUlaunchAttribute &Attribute) {
  switch (Attribute.id) {
  case CU_LAUNCH_ATTRIBUTE_IGNORE:
  case CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW:
  case CU_LAUNCH_ATTRIBUTE_COOPERATIVE:
  case CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION:
  case CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
  case CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION:
  case CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT:
  case CU_LAUNCH_ATTRIBUTE_PRIORITY:
  case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP:
  case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN:
  case CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT:
  case CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE:
  case CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
    return true;
  default:
    return false;
  }
}

static const char *whyNoTwin(const Request &R, const Facts &F) {
  if (R.Shape.Cooperative)
    return "a cooperative launch cannot change shape";
  if (R.Shape.Cluster || F.Resources.RequiredCluster)
    return "a cluster launch cannot change shape";
  if (!std::all_of(R.Attributes, R.Attributes + R.NumAttributes, suitsAnyShape))
    return "it has a launch attribute that may depend on its shape";
  return R.NoTwinBecause;
}

Correction launchcheck::correct(const Request &R, const Facts &F,
                                const std::vector<Fault> &Faults) {
  for (const Fault &Each : Faults) {
    switch (Each.Id) {
    case Rule::SizeOverflow:
      return refuse("the size that was meant is not known");
    case Rule::EmptyLaunch:
      if (Faults.size() > 1)
        return refuse("an empty launch has no work to redo");
      return refuse(R.NoTwinBecause
                        ? "empty=skip skips only the launches of files that "
                          "are built with --launchcheck=instrument or repair"
                        : "empty=skip would skip it");
    case Rule::SharedMemory:
    case Rule::Cluster:
    case Rule::Cooperative:
      return refuse("no other launch has the same meaning");
    default:
      break;
    }
  }
  if (Faults.size() == 1 && Faults[0].Id == Rule::SharedOptIn) {
    uint64_t Bytes = R.Shape.DynamicShared;
    if (!raiseAllowance(R, F.Function, Bytes))
      return refuse("the driver refused the opt-in");
    return {Correction::Allowed, [Bytes] {
              return concat("raised the kernel's allowance to ", Bytes,
                            " bytes, and launched it as asked");
            }};
  }
  if (const char *Reason = whyNoTwin(R, F))
    return refuse(Reason);
  return Twins(R, F, Faults[0].Id).launchBest(*F.Target);
}

Correction launchcheck::forceTwin(const Request &R, const Facts &F,
                                  ForcedTwin Shape) {
  if (const char *Reason = whyNoTwin(R, F))
    return refuse(Reason);
  Twins Available(R, F, Rule::GridDim);
  if (Shape == ForcedTwin::Cap)
    return Available.launchCapped();
  if (Shape == ForcedTwin::Split)
    return Available.launchSplit(WarpSize);
  Device Limits = *F.Target;
  // With short axes even a small grid needs all three, and padding.
  if (Shape == ForcedTwin::Fold)
    Limits.MaxGrid[0] = Limits.MaxGrid[1] =
        std::min(std::cbrt(double(volume(R.Shape.Grid))) + 1, 65535.0);
  return Available.launchBest(Limits);
}

std::optional<Rule> launchcheck::correctedNodeRule(CUgraphNode Node) {
  CUDA_KERNEL_NODE_PARAMS Parameters = {};
  const char *Symbol;
  if (!AnyTwinLaunched ||
      driver()->cuGraphKernelNodeGetParams(Node, &Parameters) ||
      driver()->cuFuncGetName(&Symbol, Parameters.func))
    return std::nullopt;
  Lock Guard;
  auto It = launchedTwins().find(Symbol);
  return It == launchedTwins().end() ? std::nullopt
                                     : std::optional(It->second.Cause);
}
