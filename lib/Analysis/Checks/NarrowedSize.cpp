//===- NarrowedSize.cpp - A 64-bit input that is cut to 32 bits -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/InputRule.h"
#include "launchcheck/Rules/Text.h"

using namespace clang;
using namespace launchcheck;

static SmallVector<const CastTerm *> narrowingsIn(const Term *Size) {
  SmallVector<const CastTerm *> Casts;
  walkTerms(Size->canonical(), [&](const Term *T) {
    if (const auto *Cast = dyn_cast<CastTerm>(T); Cast && Cast->isNarrowing())
      Casts.push_back(Cast);
    return !isa<UnknownTerm>(T);
  });
  return Casts;
}

/// Whether the cast changes its value, and the size shows it.
static bool cutsSize(const CastTerm *Cast, const Term *Size, Witness Values) {
  std::optional<uint64_t> Whole = Values.evaluate(Cast->operand()),
                          Cut = Values.evaluate(Cast);
  if (!Whole || !Cut || Whole == Cut)
    return false;
  // The cast may be in an arm that is not taken.
  std::optional<uint64_t> Launched = Values.evaluate(Size);
  return llvm::any_of(std::array{0, 1 << 30}, [&](uint64_t Other) {
    Values.set(Cast, Other);
    return Values.evaluate(Size) != Launched;
  });
}

/// The variable that \p Cast gives its value to, or else \p Size.
static const Term *holderOf(const CastTerm *Cast, const Term *Size) {
  const Term *Holder = Size;
  walkTerms(Size, [&](const Term *T) {
    if (isa<NamedTerm>(T) && T->canonical() == Cast)
      Holder = T;
    return !isa<UnknownTerm>(T);
  });
  return Holder;
}

static std::optional<InputFault>
findCut(const InputSearch &Search, Operand Part, int Axis, uint64_t Limit) {
  const Term *Size = Search.V.sizes(Part, Axis).front();
  for (const CastTerm *Cast : narrowingsIn(Size))
    for (const UnknownTerm *Input : Search.inputsOf(Cast, Part)) {
      std::string Name = Search.nameOf(Input);
      if (Input->type().Bits != 64 || Name.empty())
        continue;
      std::optional<uint64_t> Least = Search.leastFailing(
          Input, [&](Witness &Values) { return cutsSize(Cast, Size, Values); });
      std::optional<Witness> Half = Least > UINT16_MAX
                                        ? Search.witnessAt(Input, *Least / 2)
                                        : std::nullopt;
      // A launch that fails much earlier has another cause.
      if (!Half || Half->evaluate(Size) > Limit)
        continue;
      InputFault F{Part,
                   Axis,
                   Input,
                   *Least,
                   Search.gather(Input, *Half),
                   holderOf(Cast, Size)};
      F.Message = concat(operandName(Part, Axis),
                         " is computed from a value that is cut to 32 bits "
                         "when '",
                         Name, "' > ", *Least - 1);
      F.Notes = {"compute it in 64 bits, and check it against the limit before "
                 "it is narrowed"};
      return F;
    }
  return std::nullopt;
}

namespace {
class NarrowedSizeRule : public InputRule {
  std::vector<InputFault> find(const InputSearch &Search) const override {
    const Device &Target = Search.Target;
    for (int Axis = 0; Axis < 3; ++Axis)
      for (auto [Part, Limit] :
           {std::pair(Operand::Grid, Axis ? Target.MaxGrid[Axis] : UINT32_MAX),
            {Operand::Block, Target.MaxBlock[Axis]}})
        if (std::optional<InputFault> F = findCut(Search, Part, Axis, Limit))
          return {*F};
    return {};
  }

  bool isHarmless(const SymbolicLaunch &L, const Advice &) const override {
    auto MayCut = [&](const CastTerm *Cast) {
      llvm::ConstantRange Whole = L.rangeOf(Cast->operand());
      return Whole.getSignedMax().sgt(INT32_MAX) ||
             (!Cast->operand()->type().isSigned() && !Whole.isAllNonNegative());
    };
    return llvm::none_of(llvm::concat<const Term *const>(L.V.Grid, L.V.Block),
                         [&](const Term *Size) {
                           return llvm::any_of(narrowingsIn(Size), MayCut);
                         });
  }
};
} // namespace

const InputRule &launchcheck::getNarrowedSizeRule() {
  static const NarrowedSizeRule Only;
  return Only;
}
