//===- PtxTwins.cpp - Twins that are made from a kernel's PTX -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Context.h"
#include "Repair/Jit/Images.h"
#include "Repair/Repair.h"
#include "launchcheck/Rules/Check.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/TwinShape.h"
#include <utility>

using namespace launchcheck;

static bool isSet(const char *Variable) {
  const char *Value = std::getenv(Variable);
  return Value && *Value && std::string_view(Value) != "0";
}

namespace {
class PtxTwins : public TwinSource {
public:
  /// With \p HasShape, \p Kernel is itself a twin from the plugin.
  PtxTwins(const Request &R, const Facts &Kernel, std::shared_ptr<Image> Code,
           bool HasShape)
      : R(R), Kernel(Kernel), Code(std::move(Code)), HasShape(HasShape) {}

  std::optional<Facts> find(TwinKind Kind) override {
    uint64_t Threads = volume(R.Shape.Block);
    uint32_t Most = Kernel.Target->MaxThreadsPerBlock;
    if (!open())
      return std::nullopt;
    if (Kind == TwinKind::Plain) {
      std::optional<Facts> Twin = load(0);
      if (Twin)
        Twin->MaxThreads = std::min(Twin->MaxThreads, Kernel.MaxThreads);
      return Twin;
    }
    // A kernel's own bound may size its arrays.
    if (Threads > Most || (Known->Code.Bound && !HasShape))
      return std::nullopt;
    return load(Kind == TwinKind::Fitted ? Threads : Most);
  }

  bool canSplit() override {
    return open() && Known->Code.Verdict.Meeting.empty();
  }

  bool waits(const Facts &) override { return Known->Code.Verdict.Waits; }
  bool asserts(const Facts &) override { return Known->Code.Verdict.Asserts; }

  std::string whyMissing() override {
    if (!open())
      return *Obstacle;
    if (!Known->Setback.empty())
      return Known->Setback;
    return "the block cannot be split, since the kernel " +
           Known->Code.Verdict.Meeting;
  }

private:
  /// Whether the kernel's PTX allows a twin for this launch.
  bool open() {
    if (Known)
      return !Obstacle;
    uint64_t Context = currentContextId();
    Known = &Code->Kernels[{Context, Kernel.Symbol}];
    if (!std::exchange(Known->IsRead, true))
      Known->Refusal = Code->Obstacle ? Code->Obstacle : read(Known->Code);
    if (std::pair Shape(R.Shape.Grid, R.Shape.Block);
        !Known->Refusal && !HasShape &&
        std::exchange(Known->LastShape, Shape) != Shape)
      Known->ShapeRefusal = Known->Code.checkShape(R.Shape);
    Obstacle = Known->Refusal ? Known->Refusal : Known->ShapeRefusal;
    return !Obstacle;
  }

  Failure read(ptx::Kernel &Out) {
    ptx::Target For{Kernel.Target->Capability,
                    unsigned(functionAttribute(Kernel.Function,
                                               CU_FUNC_ATTRIBUTE_PTX_VERSION)),
                    isSet("CUDA_FORCE_PTX_JIT") || isSet("CUDA_FORCE_JIT")};
    ptx::Program &Whole =
        Code->Programs.try_emplace({For.Device, For.Virtual}, Code->Parts, For)
            .first->second;
    Failure F = Whole.findKernel(Kernel.Symbol, Out);
    return F ? F : Out.Options.parse(Code->Options);
  }

  ptx::TwinRecipe recipeFor(uint32_t Threads) const {
    constexpr uint32_t Step = 8, Fewest = 24, Most = 255;
    const ptx::Kernel &Original = Known->Code;
    ptx::TwinRecipe Recipe{
        concat(Kernel.Symbol, suffix::Generation, suffix::FromPtx)};
    Recipe.HasShape = HasShape;
    if (Threads)
      Recipe.MaxThreads = Threads;
    // Blocks that wait for each other have to be as many at once as before.
    else if (Original.Verdict.Waits)
      Recipe.MaxRegisters = std::clamp(
          (Kernel.Resources.Registers + Step - 1) / Step * Step, Fewest, Most);
    else if (!Original.Bound)
      Recipe.MaxRegisters = Original.Options.MaxRegisters;
    return Recipe;
  }

  std::optional<Facts> load(uint32_t Threads) {
    if (!Known->Twins.count(Threads)) {
      // The work that this waits for may need another thread's twin.
      WasBusy = WasBusy || !mayLoadModule(R.driverStream());
      if (WasBusy) {
        Known->Setback =
            "loading a twin waits for all running kernels, and one that may "
            "be waiting for this launch has not ended; synchronize before the "
            "first such launch";
        return std::nullopt;
      }
      Turn Own(Code->Compiling);
      if (!Known->Twins.count(Threads))
        Known->Twins.emplace(
            Threads, compileTwin(Kernel, Known->Code, recipeFor(Threads)));
    }
    const Image::Twin &Twin = Known->Twins[Threads];
    Known->Setback = Twin.Problem;
    return queryFacts(Twin.Function);
  }

  const Request &R;
  Facts Kernel;
  std::shared_ptr<Image> Code;
  bool HasShape;
  /// Its Refusal and what its Code says of the kernel no longer change.
  Image::Entry *Known = nullptr;
  Failure Obstacle;
  bool WasBusy = false;
};

/// The plugin saw the source, so its word stands, and its twins come first.
class BuiltOrCompiledTwins : public TwinSource {
public:
  BuiltOrCompiledTwins(const Request &R, const Facts &Kernel)
      : R(R), Kernel(Kernel) {}

  std::optional<Facts> find(TwinKind Kind) override {
    std::optional<Facts> Twin = chosen().find(Kind);
    if (Kind != TwinKind::Fitted || !Code || !IsBuilt)
      return Twin;
    std::optional<Facts> Slow = Chosen->find(TwinKind::Capped);
    if (!Slow || !wouldGainRegisters(Twin, *Slow))
      return Twin;
    std::optional<Facts> Refitted =
        PtxTwins(R, *Slow, Code, /*HasShape=*/true).find(Kind);
    RefittedFrom = Refitted ? Slow : std::nullopt;
    return Refitted ? Refitted : Twin;
  }

  bool canSplit() override { return chosen().canSplit(); }
  bool waits(const Facts &Twin) override {
    return chosen().waits(RefittedFrom.value_or(Twin));
  }
  bool asserts(const Facts &Twin) override {
    return chosen().asserts(RefittedFrom.value_or(Twin));
  }
  std::string whyMissing() override { return chosen().whyMissing(); }

private:
  /// Whether the block would have only the few registers of the twin for the
  /// largest block, which can be very slow, and has room for more.
  bool wouldGainRegisters(const std::optional<Facts> &Fitted,
                          const Facts &Capped) const {
    uint64_t Threads = volume(R.Shape.Block);
    uint32_t Few = Kernel.Target->RegistersPerBlock / Capped.MaxThreads;
    bool IsServed = Fitted && Threads <= Fitted->MaxThreads &&
                    Fitted->Resources.Registers > Few;
    return !IsServed &&
           Threads <= threadsFittingRegisters(Few + 1, *Kernel.Target);
  }

  TwinSource &chosen() {
    if (Chosen)
      return *Chosen;
    Code = imageOf(Kernel);
    if (Code) {
      uint64_t Context = currentContextId();
      std::optional<bool> &Answer =
          Code->Kernels[{Context, Kernel.Symbol}].IsBuiltForRepair;
      if (!Answer)
        Answer = isBuiltForRepair(Kernel);
      IsBuilt = *Answer;
    }
    Chosen = IsBuilt ? builtTwinsOf(R, Kernel)
                     : std::make_unique<PtxTwins>(R, Kernel, Code,
                                                  /*HasShape=*/false);
    return *Chosen;
  }

  const Request &R;
  Facts Kernel;
  std::shared_ptr<Image> Code;
  bool IsBuilt = true;
  std::unique_ptr<TwinSource> Chosen;
  std::optional<Facts> RefittedFrom;
};
} // namespace

std::unique_ptr<TwinSource>
launchcheck::builtOrCompiledTwinsOf(const Request &R, const Facts &Kernel) {
  return std::make_unique<BuiltOrCompiledTwins>(R, Kernel);
}
