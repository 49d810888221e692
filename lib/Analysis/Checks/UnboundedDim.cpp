//===- UnboundedDim.cpp - An input makes a size too large -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/InputRule.h"
#include "Checks/Threshold.h"
#include "Values/ForFindings.h"
#include "Verdicts/Exchanged.h"
#include "Verdicts/Explain.h"
#include "Verdicts/Guards.h"
#include "launchcheck/Advice/Words.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"

using namespace clang;
using namespace launchcheck;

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
         Largest(Ranges(FactMap(), Fuel)) > UINT32_MAX;
}

/// The most that \p Size can be. An upper bound leaves a signed size negative,
/// which is another fault.
static uint32_t largest(const SymbolicLaunch &L, const Term *Size) {
  const auto *Cast = dyn_cast<CastTerm>(Size->canonical());
  if (Cast && Cast->operand()->type().isSigned())
    return std::clamp<int64_t>(
        L.rangeOf(Cast->operand()).getSignedMax().getSExtValue(), 1,
        UINT32_MAX);
  return std::clamp<uint64_t>(L.rangeOf(Size).getUnsignedMax().getZExtValue(),
                              1, UINT32_MAX);
}

/// The launch with one part given by \p ValueOf, and the others at their least.
static Launch withOnly(const Visit &V, Operand Part, int Axis,
                       llvm::function_ref<uint64_t(const Term *)> ValueOf) {
  Launch L;
  L.Modes = V.Modes;
  if (Part == Operand::Shared)
    L.DynamicShared = ValueOf(V.Shared);
  else if (Part == Operand::Grid)
    L.Grid[Axis] = ValueOf(V.Grid[Axis]);
  else
    llvm::transform(V.Block, L.Block.begin(), ValueOf);
  return L;
}

static bool alwaysFits(const SymbolicLaunch &L, Operand Part, int Axis) {
  return checkLaunch(
             withOnly(L.V, Part, Axis,
                      [&](const Term *Size) { return largest(L, Size); }),
             L.K, L.Target)
      .empty();
}

/// Whether \p Sizes count pieces, for whose own size \p IsPiece holds.
static bool countsPieces(ArrayRef<const Term *> Sizes,
                         llvm::function_ref<bool(const Term *)> IsPiece) {
  bool Found = false;
  walkTerms(Sizes, [&](const Term *T) {
    const auto *Quotient = dyn_cast<BinaryTerm>(T);
    Found |=
        Quotient && Quotient->opcode() == BO_Div && IsPiece(Quotient->right());
    return !Found && !isa<UnknownTerm>(T) && !T->constant();
  });
  return Found;
}

/// Nobody cuts an extent into tiles that is not itself some hundreds long.
static uint64_t itemsInTiles(const Visit &V, int LongAxis, uint64_t Length) {
  constexpr uint64_t Modest = 512;
  for (int Axis = 0; Axis < 3; ++Axis)
    if (Axis != LongAxis && !V.Grid[Axis]->constant() &&
        countsPieces(V.Grid[Axis], [](const Term *) { return true; }))
      Length *= Modest;
  return Length;
}

namespace {
/// One axis of the grid, the whole block, or the shared size.
class Prober {
public:
  Prober(const InputSearch &Search, Operand Part, int Axis)
      : Search(Search), Part(Part), Axis(Axis), Sizes(V.sizes(Part, Axis)) {
    for (const Term *Size : Sizes)
      for (const UnknownTerm *Input : Search.inputsOf(Size, Part))
        if (!llvm::is_contained(Inputs, Input))
          Inputs.push_back(Input);
    llvm::copy_if(Inputs, std::back_inserter(Operands),
                  [&](const UnknownTerm *U) {
                    return llvm::any_of(
                        Sizes, [&](const Term *T) { return flowsInto(U, T); });
                  });
    if (Operands.empty())
      Operands = Inputs;
  }

  std::optional<InputFault> run() const {
    for (const UnknownTerm *Input : Inputs)
      if (std::optional<InputFault> Found = vary(Input))
        return Found;
    // The lesser of two inputs grows only with both, as do bounded factors.
    std::optional<InputFault> Found =
        Operands.size() > 1 ? vary(Operands) : std::nullopt;
    return Found || Part != Operand::Block ? Found : shrink();
  }

private:
  Launch launchOf(Witness &Values) const {
    return withOnly(V, Part, Axis, [&](const Term *Size) {
      return InputSearch::leastValue(Size, Values).value_or(1);
    });
  }

  bool stopsOnFailure(const OptIn &Made, Witness &Values) const {
    Witness Failed = Values;
    Failed.set(Made.Status, 1);
    for (const Path *P = V.Reached; P->Condition; P = P->Before)
      if (Failed.evaluate(P->Condition) == 0 &&
          Values.evaluate(P->Condition) != 0)
        return true;
    return false;
  }

  /// An opt-in allows the bytes that it names, unless the device has fewer.
  /// Nothing if its failure keeps the program from the launch. \p Allowed gets
  /// the bytes of the one that holds.
  std::optional<Kernel> kernelOf(Witness &Values,
                                 const Term **Allowed = nullptr) const {
    Kernel K = Search.K;
    for (const OptIn &Each : Search.OptIns) {
      if (llvm::any_of(Each.Conditions,
                       [&](const Term *T) { return Values.evaluate(T) == 0; }))
        continue;
      std::optional<uint64_t> Bytes = Values.evaluate(Each.Bytes);
      if (!Bytes || !Search.Target.Known ||
          *Bytes + K.StaticShared <= Search.Target.MaxSharedPerBlock) {
        K.SharedAllowance = Bytes;
        if (Allowed)
          *Allowed = Each.Bytes;
      } else if (stopsOnFailure(Each, Values)) {
        return std::nullopt;
      }
    }
    return K;
  }

  std::optional<Fault> faultOf(Witness &Values) const {
    std::optional<Kernel> K =
        Part == Operand::Shared ? kernelOf(Values) : Search.K;
    if (!K)
      return std::nullopt;
    for (Fault F : checkLaunch(launchOf(Values), *K, Search.Target)) {
      // Above its limit, grid.x looks like a size that was negative.
      if (Axis == 0 && F.Id == Rule::SizeOverflow)
        F.Id = Rule::GridDim;
      if (F.Part == Part && F.Id != Rule::EmptyLaunch &&
          F.Id != Rule::SizeOverflow)
        return F;
    }
    return std::nullopt;
  }

  /// If other inputs set the allowance, no value of the size's own is too large
  /// by itself.
  std::optional<InputFault> compareWithOptIn(const UnknownTerm *Input,
                                             uint64_t Least, const Fault &F,
                                             Witness &Values) const {
    const Term *Allowed = nullptr;
    if (F.Id != Rule::SharedOptIn || !kernelOf(Values, &Allowed) || !Allowed)
      return std::nullopt;
    Unknowns All = Inputs;
    for (const UnknownTerm *Each : Search.inputsOf(Allowed, Part))
      if (!llvm::is_contained(All, Each))
        All.push_back(Each);
    if (All.size() == Inputs.size())
      return std::nullopt;
    std::string Asked = formulaOf(V.Shared, Search.File),
                Given = formulaOf(Allowed, Search.File);
    return describe(Input,
                    {Asked.empty() || Given.empty()
                         ? "it is more than the opt-in allows"
                         : concat(Asked, " > ", Given),
                     Least - 1, /*IsJoint=*/true},
                    F, Values, All);
  }

  std::optional<InputFault> vary(InputSearch::Varied Varied) const {
    auto Fails = [&](Witness &Values) { return faultOf(Values).has_value(); };
    std::optional<uint64_t> Least = Search.leastFailing(Varied, Fails);
    std::optional<Witness> Values =
        Least ? Search.witnessAt(Varied, *Least) : std::nullopt;
    std::optional<Fault> F = Values ? faultOf(*Values) : std::nullopt;
    // Shared memory for each thread fails only in a block that already has.
    if (!F || (Part == Operand::Shared &&
               llvm::any_of(V.Block, [&](const Term *Size) {
                 return flowsInto(Varied.front(), Size) &&
                        Values->evaluate(Size) >
                            Search.Target.MaxThreadsPerBlock;
               })))
      return std::nullopt;
    if (std::optional<InputFault> Found =
            compareWithOptIn(Varied.front(), *Least, *F, *Values))
      return Found;
    Threshold Limit =
        findThreshold(Search, Sizes, *F, Varied, *Least, *Values, Fails);
    // A product is best shown with factors that are each plausible.
    if (std::optional<uint64_t> Even =
            Limit.Factors > 1 && Varied.size() == 1
                ? Search.leastFailing(Operands, Fails)
                : std::nullopt)
      if (std::optional<Witness> Balanced = Search.witnessAt(Operands, *Even))
        Values = std::move(Balanced);
    return describe(Varied.front(), Limit, faultOf(*Values).value_or(*F),
                    *Values);
  }

  /// A block.z that takes what the other axes leave is too long when they are
  /// short.
  std::optional<InputFault> shrink() const {
    auto FaultAt = [&](uint64_t Value) {
      std::optional<Witness> Values = Search.witnessAt(Operands, Value);
      std::optional<Fault> F = Values ? faultOf(*Values) : std::nullopt;
      return F && F->Id == Rule::BlockDim && F->Axis == 2;
    };
    uint64_t Large = Search.Target.MaxThreadsPerBlock;
    if (Operands.empty() || !FaultAt(1) || FaultAt(Large))
      return std::nullopt;
    uint64_t Works =
        *llvm::partition_point(llvm::seq<uint64_t>(1, Large), FaultAt);
    std::optional<Witness> Values = Search.witnessAt(Operands, Works - 1);
    std::string Small = Values ? describeValues(Search, Operands, *Values) : "";
    if (Small.empty())
      return std::nullopt;
    InputFault Found = describe(
        Operands.front(), {Works > 2 ? Small + ", or less" : Small, Works - 2},
        faultOf(*Values).value_or(Fault()), *Values);
    // The grid may make up for a small problem, but the user did not choose
    // this block.
    Found.Why.Seen &= ~Evidence::IsSetting;
    return Found;
  }

  Evidence weigh(const UnknownTerm *Input, const Fault &F,
                 Witness &Values) const {
    // Of the type's own limits, a program may test those of an int.
    constexpr uint64_t NoBound = uint64_t(1) << 30;
    Unknowns Ordered{Input};
    llvm::copy_if(Inputs, std::back_inserter(Ordered),
                  [&](const UnknownTerm *U) { return U != Input; });
    Evidence Why = Search.gather(Ordered, Values);
    Why.Limit = Part == Operand::Block && F.Axis != 2
                    ? largestBlock(Search.K, Search.Target)
                    : F.Limit;
    Why.set(Evidence::IsSetting,
            (Part == Operand::Shared && isCopyOf(V.Shared, Input)) ||
                (Part != Operand::Grid &&
                 countsPieces(V.Grid, [&](const Term *Piece) {
                   return flowsInto(Input, Piece);
                 })));
    Why.set(Evidence::IsBoundedTooHigh,
            Axis == 0 || (Input->type().Bits >= 32 &&
                          Search.boundsOf(Input).second < NoBound));
    Why.set(Evidence::MayBeGuarded,
            llvm::any_of(Search.rivalsOf(Input), [&](const UnknownTerm *Rival) {
              return kindOf(Rival, Search.File) < InputKind::Dimension &&
                     !llvm::is_contained(Inputs, Rival) &&
                     Values.evaluate(Rival) >= Values.evaluate(Input);
            }));
    return Why;
  }

  bool isLoweredByName(const UnknownTerm *Input) const {
    auto NamesLimit = [&](const UnknownTerm *U) {
      return mayNameDevice(U, Search.File);
    };
    return llvm::any_of(Search.rivalsOf(Input), NamesLimit) ||
           (Part != Operand::Grid && !Input->is(Origin::Input) &&
            kindOf(Input, Search.File) < InputKind::Dimension &&
            (NamesLimit(Input) ||
             suggests(Search.nameOf(Input), Hint::Setting)));
  }

  std::string advise(const Fault &F, const Wording &W) const {
    if (Axis == 0)
      return concat("compare it with ", F.Limit);
    if (F.Id != Rule::SharedOptIn ||
        V.Modes.SharedMemory != Permission::OfKernel ||
        (V.Site && V.Site->InLibrary))
      return W.Advice;
    // With the example's byte count, the next larger input would fail again.
    std::string Bytes = V.Site ? sharedSizeText(V, Search.File->AST).str() : "";
    if (Bytes.empty())
      Bytes = formulaOf(V.Shared, Search.File);
    return adviseOptIn(Search.KernelName,
                       Bytes.empty() ? "<the launch's size>" : Bytes);
  }

  /// \p Shown are the inputs of the example, if those of the size are too few.
  InputFault describe(const UnknownTerm *Input, const Threshold &Limit,
                      const Fault &F, Witness &Values,
                      Unknowns Shown = {}) const {
    const auto *Cause = llvm::find_if(
        Sizes, [&](const Term *T) { return flowsInto(Input, T); });
    InputFault Found{Part,
                     Part == Operand::Block && F.Axis != 2 ? -1 : F.Axis,
                     Input,
                     Limit.Most + 1,
                     weigh(Input, F, Values),
                     Cause == Sizes.end() ? Sizes.front() : *Cause};
    Found.Why.Factors = Limit.Factors;
    Found.Broken = F.Id;
    if (Part == Operand::Grid)
      Found.Why.Items =
          std::max(Found.Why.Items, itemsInTiles(V, Axis, Found.FailingInput));
    Found.IsLoweredByName = isLoweredByName(Input);
    Found.Message =
        concat(Axis == 0 ? "too high a limit bounds " : "nothing bounds ",
               operandName(Part, Limit.IsJoint ? Axis : F.Axis),
               ": the launch fails when ", Limit.Condition);
    Launch L = launchOf(Values);
    Wording W = describeFault(F, L, kernelOf(Values).value_or(Search.K),
                              Search.Target, Search.KernelName);
    if (Shown.empty())
      Shown = llvm::is_contained(Operands, Input) ? Operands : Inputs;
    if (std::string Example = describeValues(Search, Shown, Values);
        !Example.empty())
      Found.Example = concat("when ", Example, ", ", W.Message);
    Found.Notes = describeBranches(Search, Sizes, Inputs, Values);
    if (std::string Name = Search.nameOf(Input);
        Axis && Found.Why.has(Evidence::IsBoundedTooHigh) &&
        !Found.Why.has(Evidence::IsDeclared) && !Name.empty())
      Found.Notes.push_back(concat("the conditions on the way let '", Name,
                                   "' be up to ",
                                   Search.boundsOf(Input).second));
    if (llvm::all_of(V.Grid, [](const Term *T) { return T->constant(); })) {
      llvm::transform(V.Grid, L.Grid.begin(),
                      [](const Term *T) { return *T->constant(); });
      if (seemsExchanged(V, F, L, Search.K, Search.Target))
        Found.Notes.emplace_back(ExchangedNote);
    }
    Found.Notes.push_back(advise(F, W));
    return Found;
  }

  const InputSearch &Search;
  const Visit &V = Search.V;
  Operand Part;
  int Axis;
  ArrayRef<const Term *> Sizes;
  Unknowns Inputs;
  /// Those that do more than choose between values, or else all.
  Unknowns Operands;
};

class UnboundedDimRule : public InputRule {
  std::vector<InputFault> find(const InputSearch &Search) const override {
    std::vector<InputFault> Found;
    for (auto [Part, Axis] : {std::pair(Operand::Grid, 1),
                              {Operand::Grid, 2},
                              {Operand::Block, -1},
                              {Operand::Shared, -1},
                              {Operand::Grid, 0}})
      if ((Axis || isBoundByItsType(Search.V.Grid[0], Search.V.Reached)) &&
          (!alwaysFits(Search, Part, Axis) ||
           (Part == Operand::Shared && !Search.OptIns.empty())))
        if (std::optional<InputFault> F = Prober(Search, Part, Axis).run())
          Found.push_back(std::move(*F));
    return Found;
  }

  bool isHarmless(const SymbolicLaunch &L, const Advice &A) const override {
    return alwaysFits(L, A.Part, A.Axis);
  }

  /// A cap or a check that is near the limit was written for it.
  Unknowns guarded(const InputSearch &Search) const override {
    Unknowns Guarded;
    for (int Axis : {1, 2})
      if (uint32_t Most = largest(Search, Search.V.Grid[Axis]),
          Limit = Search.Target.MaxGrid[Axis];
          Most <= Limit && Most > Limit / 2)
        llvm::append_range(Guarded,
                           Search.inputsOf(Search.V.Grid[Axis], Operand::Grid));
    return Guarded;
  }
};
} // namespace

const InputRule &launchcheck::getUnboundedDimRule() {
  static const UnboundedDimRule Only;
  return Only;
}
