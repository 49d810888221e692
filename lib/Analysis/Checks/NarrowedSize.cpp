//===- NarrowedSize.cpp - A 64-bit input that is cut to 32 bits -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/InputCheck.h"
#include "Verdicts/Explain.h"
#include "launchcheck/Rules/Text.h"

using namespace clang;
using namespace launchcheck;

/// No device has room for a larger problem.
static constexpr uint64_t LargestProblem = uint64_t(1) << 38;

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

static std::optional<Diagnosis> findCut(const InputSearch &Search, Operand Part,
                                        int Axis, uint64_t Limit) {
  const Term *Size = Search.V.sizes(Part, Axis).front();
  for (const CastTerm *Cast : narrowingsIn(Size))
    for (const UnknownTerm *Input : Search.inputsOf(Cast, Part)) {
      std::string Name = inputName(Input, Size, Search.Context.File);
      if (Input->type().Bits != 64 || Name.empty())
        continue;
      std::optional<uint64_t> Least = Search.leastFailing(
          Input, [&](Witness &Values) { return cutsSize(Cast, Size, Values); });
      if (!Least || *Least > LargestProblem || *Least == 1)
        continue;
      // A launch that fails much earlier has another cause.
      if (std::optional<Witness> Half = Search.witnessAt(Input, *Least / 2);
          Half && Half->evaluate(Size) > Limit)
        continue;
      Diagnosis D = Search.diagnose(Rule::NarrowedSize, Part, Axis, *Least);
      D.Message = concat(operandName(Part, Axis),
                         " is computed from a value that is cut to 32 bits "
                         "when '",
                         Name, "' > ", *Least - 1);
      D.Notes.push_back({D.Loc, "compute it in 64 bits, and check it against "
                                "the limit before it is narrowed"});
      return D;
    }
  return std::nullopt;
}

namespace {
class NarrowedSizeCheck : public InputCheck {
  std::optional<Diagnosis> find(const InputSearch &Search) const override {
    const Device &Target = Search.Context.Options.Targets.front();
    for (int Axis = 0; Axis < 3; ++Axis)
      for (auto [Part, Limit] :
           {std::pair(Operand::Grid, Axis ? Target.MaxGrid[Axis] : UINT32_MAX),
            {Operand::Block, Target.MaxBlock[Axis]}})
        if (std::optional<Diagnosis> D = findCut(Search, Part, Axis, Limit))
          return D;
    return std::nullopt;
  }
};
} // namespace

std::unique_ptr<Check> launchcheck::createNarrowedSizeCheck() {
  return std::make_unique<NarrowedSizeCheck>();
}
