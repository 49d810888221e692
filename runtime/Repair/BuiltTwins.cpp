//===- BuiltTwins.cpp - The twins that the plugin built -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Context.h"
#include "Repair/TwinSource.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/TwinShape.h"
#include <utility>

using namespace launchcheck;

/// Reads a string from the device without waiting for the program's streams or
/// disturbing a capture.
static std::string readDeviceString(CUmodule Module, const std::string &Name) {
  const Driver &D = *driver();
  RelaxedCaptureMode Relaxed;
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
  return Text.substr(0, Text.find('\0'));
}

namespace {
class BuiltTwins : public TwinSource {
public:
  explicit BuiltTwins(const Facts &Original) : Original(Original) {}

  std::optional<Facts> find(TwinKind Kind) override {
    open();
    if (Kind == TwinKind::Plain || !Plain)
      return Plain;
    return load(Kind == TwinKind::Fitted ? suffix::Fitted : suffix::Capped);
  }

  bool canSplit() override {
    open();
    return CanSplit;
  }

  bool waits(const Facts &Twin) override {
    return !isMarked(Twin, suffix::Independent);
  }

  bool asserts(const Facts &Twin) override {
    return !isMarked(Twin, suffix::NoAssert);
  }

  bool hasTwinOrReason() {
    open();
    return Plain || isMarked(Original, suffix::Reason) ||
           isMarked(Original, suffix::MergedReason);
  }

  std::string whyMissing() override {
    open();
    std::string Reason;
    for (std::string_view Suffix : {suffix::Reason, suffix::MergedReason})
      if (Module && Reason.empty())
        Reason = readDeviceString(Module, concat(Original.Symbol, Suffix));
    if (Reason.empty())
      return "the kernel has no twin; compile it with launchcheck-clang++ "
             "--launchcheck=repair, or use launchcheck-run --mode=repair";
    return concat(Plain ? "the block cannot be split, since the kernel "
                        : "the kernel ",
                  Reason);
  }

private:
  bool isMarked(const Facts &Function, std::string_view Suffix) const {
    CUdeviceptr Address;
    size_t Size;
    return Module && !driver()->cuModuleGetGlobal(
                         &Address, &Size, Module,
                         std::string(Function.Symbol).append(Suffix).c_str());
  }

  void open() {
    if (std::exchange(IsOpen, true) ||
        driver()->cuFuncGetModule(&Module, Original.Function))
      return;
    Plain = load(suffix::Splittable);
    CanSplit = Plain.has_value();
    if (!Plain)
      Plain = load(suffix::Whole);
    // The kernel's limit may be a __launch_bounds__ that sizes its arrays, and
    // that its twin could not be given. Such a kernel has no capped twin.
    if (Plain)
      Plain->MaxThreads = std::min(Plain->MaxThreads, Original.MaxThreads);
  }

  std::optional<Facts> load(std::string_view Suffix) const {
    CUfunction Function;
    std::string Symbol = Original.Symbol;
    Symbol.append(suffix::Generation).append(Suffix);
    if (driver()->cuModuleGetFunction(&Function, Module, Symbol.c_str()))
      return std::nullopt;
    return queryFacts(Function);
  }

  Facts Original;
  bool IsOpen = false;
  CUmodule Module = nullptr;
  std::optional<Facts> Plain;
  bool CanSplit = false;
};
} // namespace

std::unique_ptr<TwinSource> launchcheck::builtTwinsOf(const Request &,
                                                      const Facts &Kernel) {
  return std::make_unique<BuiltTwins>(Kernel);
}

bool launchcheck::isBuiltForRepair(const Facts &Kernel) {
  return BuiltTwins(Kernel).hasTwinOrReason();
}
