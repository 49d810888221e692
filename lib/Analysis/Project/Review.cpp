//===- Review.cpp - A file's launches, with the other files' values -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Project/Review.h"
#include "Project/Import.h"
#include "Values/Cases.h"
#include "Values/ForFindings.h"
#include "launchcheck/Rules/Check.h"

using namespace clang;
using namespace launchcheck;

/// docs/checking.md states these.
static constexpr size_t LongestChain = 8;
static constexpr unsigned MostChainsPerVisit = 256;
static constexpr unsigned RangeFuel = 1024;

/// The file's own analysis has followed the calls within it.
static bool crossesFiles(const CallChain &Chain, const summary::File *Own) {
  return llvm::any_of(
      Chain, [&](InFile<summary::Call> Call) { return Call.File != Own; });
}

namespace {
/// A visit, as one chain of calls reaches it.
class Instance {
public:
  Instance(InFile<summary::Visit> V, const CallChain &Chain, Links &Others,
           bool TrustsPresumptions)
      : V(V), Others(Others), Import(Others, Terms, TrustsPresumptions) {
    Importer::Scope &Own =
        Import.enter(V.File, Import.follow(Chain), V->Reached);
    for (const auto &Axes : {V->Grid, V->Block})
      for (summary::NodeId Axis : Axes)
        Sizes.push_back(Import.value(Own, Axis));
    Sizes.push_back(Import.value(Own, V->Shared));
    IsInformed = Import.isInformed() || crossesFiles(Chain, V.File);
    if (V->LaunchBound)
      K.LaunchBound = V->LaunchBound;
  }

  /// They cost far more than the sizes do.
  void assumeConditions() {
    for (const Importer::Condition &Each : Import.conditions())
      Reached = Paths.require(Reached, Each.Value, Each.IsIncidental);
  }

  /// Whether the callers of the outermost function have a part in the sizes.
  bool isOpen() const { return Reached && dependsOnCallers(Sizes); }

  bool mayFail() {
    bool Fails = false;
    if (Reached)
      Case::forEach(Reached, Terms.boolean(false), Sizes,
                    [&](Case &C) { Fails |= mayFail(C); });
    return Fails;
  }

  bool isHarmless(const summary::Doubt &D) const {
    if (!Reached)
      return true;
    if (D.Id == Rule::MaybeEmpty)
      return llvm::none_of(
          axes(), [&](const Term *T) { return mayBeEmpty(T, D.FailingInput); });
    if (D.Id == Rule::NarrowedSize)
      return !mayBeCut();
    // The finding names one part, and stands for the others too.
    const Term *Shared = Sizes.back();
    if ((D.Part == Operand::Shared || dependsOnCallers(Shared)) &&
        largest(Shared) > Device().DefaultSharedPerBlock)
      return false;
    Launch Most;
    if (D.Axis == 0 && D.Part == Operand::Grid)
      return rangeOf(Sizes.front()).isAllNonNegative();
    for (auto [Position, Size] : llvm::drop_begin(llvm::enumerate(axes())))
      if ((D.Part == (Position < 3 ? Operand::Grid : Operand::Block) ||
           dependsOnCallers(Size)) &&
          !(V->IsPassedWhole[Position] && showsNoInput(Size)))
        (Position < 3 ? Most.Grid : Most.Block)[Position % 3] = largest(Size);
    return checkLaunch(Most, K, Device()).empty();
  }

private:
  ArrayRef<const Term *> axes() const { return ArrayRef(Sizes).drop_back(); }
  llvm::ConstantRange rangeOf(const Term *T) const {
    return Reached->ranges(RangeFuel).of(T);
  }
  /// An upper bound leaves a signed size negative, which is another fault.
  uint32_t largest(const Term *Size) const {
    llvm::ConstantRange Range = rangeOf(Size);
    const auto *Cast = dyn_cast<CastTerm>(Size->canonical());
    if (Cast && Cast->operand()->type().isSigned())
      return std::clamp<int64_t>(
          rangeOf(Cast->operand()).getSignedMax().getSExtValue(), 1, INT32_MAX);
    return std::clamp<uint64_t>(Range.getUnsignedMax().getZExtValue(), 1,
                                INT32_MAX);
  }
  /// A function that takes a whole dim3 has no part in it. Its caller's is
  /// taken to fit, unless an input is seen to go into it.
  static bool showsNoInput(const Term *Size) {
    return !Size->constant() &&
           llvm::all_of(ForFindings::freeUnknownsOf(Size),
                        [](const Term *U) { return U->type() == BoolType; });
  }

  bool dependsOnCallers(ArrayRef<const Term *> Roots) const {
    return llvm::any_of(ForFindings::unknownsOf(Roots),
                        [&](const Term *U) { return Import.isOpen(U); });
  }

  bool mayFail(Case &C) {
    bool Overflows = false;
    auto Least = [&](const Term *Size, uint64_t Harmless) {
      std::optional<uint64_t> Value = C.valueOf(Size);
      Overflows |= Value && C.intendedValueOf(Size) != *Value;
      return Value ? *Value
                   : std::max(C.rangeOf(Size).getUnsignedMin().getZExtValue(),
                              Harmless);
    };
    Launch L;
    for (int Axis = 0; Axis < 3; ++Axis) {
      L.Grid[Axis] = Least(Sizes[Axis], 1);
      L.Block[Axis] = Least(Sizes[Axis + 3], 1);
    }
    Kernel Counted = K;
    Counted.Registers = V->Registers;
    uint64_t Shared = Least(Sizes.back(), 0);
    bool IsLarge = Shared > Device().DefaultSharedPerBlock;
    if (IsInformed &&
        (Overflows || IsLarge || !checkLaunch(L, Counted, Device()).empty()))
      return true;
    std::optional<uint64_t> Allowed =
        IsLarge ? Others.largestOptIn(V->Kernel) : std::nullopt;
    return Allowed && Shared > *Allowed && Others.seesEverything();
  }

  bool mayBeEmpty(const Term *Size, bool IsRemainder) const {
    if (!rangeOf(Size).contains(llvm::APInt(32, 0)))
      return false;
    if (IsRemainder)
      return true;
    // The range may hold 0 only since a sum can wrap.
    Unknowns Inputs = unknownsOf(Size);
    return Inputs.empty() || llvm::any_of(Inputs, [&](const Term *U) {
             return !U->type().isInteger() ||
                    rangeOf(U).contains(llvm::APInt(U->type().Bits, 0));
           });
  }

  bool mayBeCut() const {
    bool Found = false;
    walkTerms(axes(), [&](const Term *T) {
      if (const auto *Cast = dyn_cast<CastTerm>(T);
          Cast && Cast->isNarrowing() && !T->constant())
        Found |= rangeOf(Cast->operand()).getSignedMax().sgt(INT32_MAX) ||
                 (!Cast->operand()->type().isSigned() &&
                  !rangeOf(Cast->operand()).isAllNonNegative());
      return !isa<UnknownTerm>(T);
    });
    return Found;
  }

  InFile<summary::Visit> V;
  Links &Others;
  TermBuilder Terms;
  PathBuilder Paths{Terms};
  Importer Import;
  /// The grid, the block, and the shared bytes.
  SmallVector<const Term *, 7> Sizes;
  const Path *Reached = Paths.start();
  Kernel K;
  bool IsInformed;
};

/// Goes from one visit to its callers, and on to theirs.
class Ascent {
public:
  Ascent(InFile<summary::Visit> V, Links &Others) : V(V), Others(Others) {}

  void findPossibleFaults(std::vector<PossibleFault> &Out) {
    Instance Here(V, Chain, Others, /*TrustsPresumptions=*/true);
    bool Fails = Here.mayFail();
    if (Fails || llvm::any_of(Chain, [](InFile<summary::Call> Call) {
          return Call->HasLowerBound;
        })) {
      Here.assumeConditions();
      Fails = Here.mayFail();
    }
    if (Fails && outermost()->IsEntry)
      Out.push_back({V.File->Functions[V->Root].Symbol,
                     crossesFiles(Chain, V.File) ? Chain : CallChain()});
    // The faults of an internal function are those of its calls.
    else if (Fails || Here.isOpen())
      allCallers([&] {
        findPossibleFaults(Out);
        return true;
      });
  }

  bool isHarmless(const summary::Doubt &D) {
    Instance Here(V, Chain, Others, /*TrustsPresumptions=*/false);
    Here.assumeConditions();
    return Here.isHarmless(D) || (Others.callersOf(outermost()).AreAll &&
                                  allCallers([&] { return isHarmless(D); }));
  }

private:
  InFile<summary::Function> outermost() const {
    const summary::File *File = Chain.empty() ? V.File : Chain.back().File;
    return {File,
            &File->Functions[Chain.empty() ? V->Root : Chain.back()->Caller]};
  }

  /// Whether \p Holds for each chain that is one call longer.
  bool allCallers(llvm::function_ref<bool()> Holds) {
    return Chain.size() < LongestChain &&
           llvm::all_of(
               Others.callersOf(outermost()).Calls,
               [&](InFile<summary::Call> Call) {
                 Chain.push_back(Call);
                 bool Result = ++Chains <= MostChainsPerVisit && Holds();
                 Chain.pop_back();
                 return Result;
               });
  }

  InFile<summary::Visit> V;
  Links &Others;
  CallChain Chain;
  unsigned Chains = 0;
};
} // namespace

std::vector<PossibleFault>
launchcheck::findPossibleFaults(const summary::File &File, Links &Others) {
  std::vector<PossibleFault> Found;
  for (const summary::Visit &V : File.Visits)
    Ascent({&File, &V}, Others).findPossibleFaults(Found);
  return Found;
}

bool launchcheck::isKeptHarmless(const summary::Doubt &D,
                                 const summary::File &File, Links &Others) {
  // A macro or a template can hide a call from a search by name.
  return !D.Visits.empty() && llvm::all_of(D.Visits, [&](uint32_t Position) {
    return Ascent({&File, &File.Visits[Position]}, Others).isHarmless(D);
  }) && Others.hasReadAllFiles();
}
