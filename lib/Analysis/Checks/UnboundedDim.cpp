//===- UnboundedDim.cpp - An axis that grows with an input ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/InputCheck.h"
#include "Values/ForFindings.h"
#include "Verdicts/Exchanged.h"
#include "Verdicts/Explain.h"
#include "Verdicts/Guards.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace launchcheck;

/// No device has room for so many.
static constexpr uint64_t MostItems = uint64_t(1) << 35;

/// The smallest part of \p Size that holds all its unknowns.
static const Term *commonPart(const Term *Size) {
  if (const Term *Taken = ForFindings::presumptionOf(Size))
    return commonPart(Taken);
  if (isa<UnknownTerm, SelectTerm>(Size))
    return Size;
  auto Varying = llvm::filter_to_vector(
      Size->operands(), [](const Term *T) { return !T->constant(); });
  return Varying.size() == 1 ? commonPart(Varying.front()) : Size;
}

/// Whether the path holds a 64-bit size to the 32 bits of its type in dim3,
/// which is one more than grid.x has.
static bool isBoundByItsType(const Term *Size, const Path *Reached) {
  const auto *Cast = dyn_cast<CastTerm>(Size->canonical());
  if (!Cast || !Cast->isNarrowing())
    return false;
  constexpr unsigned Fuel = 64;
  auto Largest = [&](Ranges Known) {
    llvm::ConstantRange Range = Known.of(Cast->operand());
    return (Cast->operand()->type().isSigned() ? Range.getSignedMax()
                                               : Range.getUnsignedMax())
        .getZExtValue();
  };
  uint64_t Bound = Largest(Reached->ranges(Fuel));
  return Bound > INT32_MAX && Bound <= UINT32_MAX &&
         Largest(Ranges(FactMap(nullptr), Fuel)) > UINT32_MAX;
}

static bool takesImage(const FunctionDecl *Kernel) {
  return Kernel && llvm::any_of(Kernel->parameters(), [](const ParmVarDecl *P) {
           const auto *Alias = P->getType()->getAs<TypedefType>();
           return Alias && llvm::is_contained(
                               {"cudaTextureObject_t", "cudaSurfaceObject_t"},
                               Alias->getDecl()->getName());
         });
}

/// Whether the grid seems to cover a texture or a surface with tiles. One that
/// is so tall cannot be made, so the program never gets to the launch.
static bool outgrowsImage(const Visit &V, const Diagnosis &D) {
  constexpr uint64_t TallestImage = 65536;
  const auto *Axis = dyn_cast<UnknownTerm>(V.Grid[1]->canonical());
  return D.Part == Operand::Grid && D.Axis > 0 &&
         (D.FailingInput > TallestImage || (Axis && isAxisOfDim3(Axis))) &&
         takesImage(asKernel(V.Kernel));
}

namespace {
/// A launch fails when Subject > Most.
struct Threshold {
  std::string Subject;
  uint64_t Most;
};

/// One axis of the grid, the whole block, or the shared size.
class Prober {
public:
  Prober(const InputSearch &Search, Operand Part, int Axis)
      : Search(Search), Part(Part), Axis(Axis), Sizes(V.sizes(Part, Axis)) {
    const FunctionDecl *Function = asKernel(V.Kernel);
    if (!Function)
      return;
    if (const KernelFacts &Facts =
            Search.Context.Kernels.facts(Function, false);
        Facts.Attributes == Varies::Never)
      K.LaunchBound = Facts.LaunchBound;
    // An opt-in is nearly always beside the launch.
    if (!File.Calls.info(Function).AddressTaken)
      K.SharedAllowance = Target.DefaultSharedPerBlock;
  }

  std::optional<Diagnosis> run() const {
    std::optional<Diagnosis> Found;
    auto Breaks = [&](InputSearch::Varied Inputs) {
      if (std::optional<uint64_t> Least = Search.leastFailing(
              Inputs, [&](Witness &Values) { return bool(faultOf(Values)); }))
        Found = describe(Inputs, *Least);
      return Found.has_value();
    };
    for (const Term *Size : Sizes) {
      // The lesser of two inputs grows only with both.
      Unknowns Inputs = Search.inputsOf(Size, Part);
      if (llvm::any_of(Inputs, Breaks) ||
          (Inputs.size() == 2 && Breaks(Inputs)))
        break;
    }
    return Found;
  }

private:
  /// The other sizes are 1, and so is one that the analysis has lost.
  Launch launchOf(Witness &Values) const {
    Launch L;
    L.Modes = V.Modes;
    if (Part == Operand::Shared)
      L.DynamicShared = Values.evaluate(V.Shared).value_or(0);
    else
      for (auto [Position, Size] : llvm::enumerate(Sizes))
        (Part == Operand::Grid ? L.Grid[Axis] : L.Block[Position]) =
            Values.evaluate(Size).value_or(1);
    return L;
  }

  std::optional<Fault> faultOf(Witness &Values) const {
    for (Fault F : checkLaunch(launchOf(Values), K, Target)) {
      // Above its limit, grid.x looks like a size that was negative.
      if (Axis == 0 && F.Id == Rule::SizeOverflow)
        F.Id = Rule::GridDim;
      if (F.Id != Rule::EmptyLaunch && F.Id != Rule::SizeOverflow)
        return F;
    }
    return std::nullopt;
  }

  /// The threshold in all the inputs together, if there are several.
  std::optional<Threshold> jointThreshold(const Fault &F,
                                          Witness Values) const {
    auto Varying = llvm::filter_to_vector(
        Sizes, [](const Term *T) { return !T->constant(); });
    if (Varying.size() > 1)
      return F.Axis == 2 ? std::nullopt : threadsThreshold();
    const Term *Joint = commonPart(Varying.front());
    std::string Text = formulaOf(Joint, File);
    std::optional<uint64_t> Failing = Values.evaluate(Joint);
    if (ForFindings::unknownsOf(Joint).size() < 2 || Text.empty() ||
        !Joint->type().isInteger() || int64_t(Failing.value_or(0)) < 1)
      return std::nullopt;
    uint64_t Least = *llvm::partition_point(llvm::seq<uint64_t>(1, *Failing),
                                            [&](uint64_t Value) {
                                              Values.set(Joint, Value);
                                              return !faultOf(Values);
                                            });
    return Threshold{Text, Least - 1};
  }

  std::optional<Threshold> threadsThreshold() const {
    SmallVector<std::string, 3> Factors;
    for (const Term *Size : Sizes) {
      std::string Text = formulaOf(Size, File);
      if (Text.empty())
        return std::nullopt;
      if (Text != "1")
        Factors.push_back(contains(Text, " ") ? concat('(', Text, ')') : Text);
    }
    return Threshold{llvm::join(Factors, " * "), largestBlock(K, Target)};
  }

  /// For example "'rows' is 65536 and 'batch' is 1".
  std::string example(const UnknownTerm *Input, Witness &Values) const {
    Unknowns Inputs{Input};
    for (const Term *Size : Sizes)
      for (const UnknownTerm *Other : Search.inputsOf(Size, Part))
        if (!llvm::is_contained(Inputs, Other))
          Inputs.push_back(Other);
    SmallVector<std::string> Parts;
    for (const UnknownTerm *Each : Inputs)
      if (std::string Name = inputName(Each, Sizes, File); !Name.empty())
        Parts.push_back(concat(
            "'", Name, "' is ",
            formatValue(Values.evaluate(Each).value_or(0), Each->type())));
    return llvm::join(Parts, " and ");
  }

  /// For example "'rows' and 'columns'". Empty if one has no name.
  std::string names(InputSearch::Varied Inputs) const {
    SmallVector<std::string, 2> All;
    for (const UnknownTerm *Input : Inputs)
      if (All.push_back(inputName(Input, Sizes, File)); All.back().empty())
        return "";
    return concat("'", llvm::join(All, "' and '"), "'");
  }

  Diagnosis describe(InputSearch::Varied Inputs, uint64_t Least) const {
    const UnknownTerm *Input = Inputs.front();
    Witness Values = *Search.witnessAt(Inputs, Least);
    Launch L = launchOf(Values);
    Fault F = *faultOf(Values);
    std::string Name = names(Inputs);
    std::optional<Threshold> Joint = jointThreshold(F, Values);
    Threshold Limit = Joint ? *Joint
                      : Name.empty()
                          ? Threshold{operandName(Part, F.Axis), F.Limit}
                          : Threshold{Name, Least - 1};
    Diagnosis D =
        Search.diagnose(Rule::UnboundedDim, Part, F.Axis, Limit.Most + 1);
    D.Message =
        concat(Axis == 0 ? "too high a limit bounds " : "nothing bounds ",
               operandName(Part, Joint ? Axis : F.Axis),
               ": the launch fails when ", Limit.Subject, " > ", Limit.Most);
    Wording W = describeFault(F, L, K, Target, D.Kernel);
    if (!Name.empty())
      D.Notes.push_back(
          {inputLocation(Input, D.Loc),
           concat("when ", example(Input, Values), ", ", W.Message)});
    if (llvm::all_of(V.Grid, [](const Term *T) { return T->constant(); })) {
      llvm::transform(V.Grid, L.Grid.begin(),
                      [](const Term *T) { return *T->constant(); });
      noteIfExchanged(D, V, F, L, K, Target);
    }
    D.Notes.push_back(
        {D.Loc, Axis == 0 ? concat("compare it with ", F.Limit) : W.Advice});
    return D;
  }

  const InputSearch &Search;
  const Visit &V = Search.V;
  const FileContext &File = Search.Context.File;
  const Device &Target = Search.Context.Options.Targets.front();
  Operand Part;
  int Axis;
  ArrayRef<const Term *> Sizes;
  Kernel K;
};

class UnboundedDimCheck : public InputCheck {
  std::optional<Diagnosis> find(const InputSearch &Search) const override {
    for (auto [Part, Axis] : {std::pair(Operand::Grid, 1),
                              {Operand::Grid, 2},
                              {Operand::Block, -1},
                              {Operand::Shared, -1},
                              {Operand::Grid, 0}})
      if (Axis || isBoundByItsType(Search.V.Grid[0], Search.V.Reached))
        if (std::optional<Diagnosis> D = Prober(Search, Part, Axis).run();
            D && D->FailingInput < MostItems)
          return outgrowsImage(Search.V, *D) ? std::nullopt : D;
    return std::nullopt;
  }
};
} // namespace

std::unique_ptr<Check> launchcheck::createUnboundedDimCheck() {
  return std::make_unique<UnboundedDimCheck>();
}
