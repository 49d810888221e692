//===- MaybeEmpty.cpp - An axis that is 0 for an empty input --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/InputCheck.h"
#include "Values/ForFindings.h"
#include "Verdicts/Explain.h"
#include "Verdicts/Guards.h"
#include "launchcheck/Rules/Text.h"

using namespace clang;
using namespace launchcheck;

/// Whether the path asks a container for its count of elements. That covers
/// all of its extents, in a way that the analysis does not see.
static bool testsCount(const InputSearch &Search, const UnknownTerm *Input) {
  return llvm::any_of(Search.required(), [&](const Requirement &R) {
    return llvm::any_of(
        ForFindings::unknownsOf(R.first), [&](const UnknownTerm *U) {
          std::string Name = inputName(U, {}, Search.Context.File);
          return U != Input &&
                 (contains(Name, "numel") || contains(Name, "empty"));
        });
  });
}

/// Whether the input is the distance of two pointers, and the path looks at
/// them.
static bool testsEnds(const InputSearch &Search, const UnknownTerm *Input) {
  const auto *Distance = dyn_cast_or_null<BinaryTerm>(Input->arguments());
  return Distance && mentions(Search.required(), [&](const Term *T) {
           return T == Distance->left();
         });
}

/// Whether the size is 0 with the input at \p Value, and not for all its
/// values.
static bool emptiesAxis(const InputSearch &Search, const UnknownTerm *Input,
                        uint64_t Value, const Term *Size) {
  std::optional<Witness> Empty = Search.witnessAt(Input, Value);
  if (!Empty || Empty->evaluate(Size) != 0)
    return false;
  Empty->set(Input,
             Value ? Value - 1
                   : llvm::maxIntN(std::min<unsigned>(Input->type().Bits, 24)));
  return Empty->evaluate(Size).value_or(0);
}

/// 0, and each divisor by which \p Size takes a remainder: a last batch that is
/// full has none.
static SmallVector<uint64_t, 2> emptyingValues(const Term *Size,
                                               TermType Input) {
  SmallVector<uint64_t, 2> Values{0};
  walkTerms(Size->canonical(), [&](const Term *T) {
    if (const auto *Rest = dyn_cast<BinaryTerm>(T);
        Rest && Rest->opcode() == BO_Rem)
      if (uint64_t Divisor = Rest->right()->constant().value_or(0);
          Divisor > 1 && llvm::isUIntN(Input.Bits - 1, Divisor))
        Values.push_back(Divisor);
    return !isa<UnknownTerm>(T);
  });
  return Values;
}

static std::optional<Diagnosis> findEmpty(const InputSearch &Search,
                                          Operand Part, int Axis) {
  const Term *Size = Search.V.sizes(Part, Axis).front();
  for (const UnknownTerm *Input : Search.inputsOf(Size, Part)) {
    std::string Name = inputName(Input, Size, Search.Context.File);
    for (uint64_t Value : emptyingValues(Size, Input->type())) {
      if (Name.empty() || !emptiesAxis(Search, Input, Value, Size) ||
          (!Value && (testsCount(Search, Input) || testsEnds(Search, Input))))
        continue;
      Diagnosis D = Search.diagnose(Rule::MaybeEmpty, Part, Axis, Value);
      D.Message = concat(operandName(Part, Axis), " is 0 when '", Name, "' is ",
                         Value, ", and the launch is then refused");
      D.Notes.push_back({D.Loc, "skip the launch when there is no work"});
      return D;
    }
  }
  return std::nullopt;
}

namespace {
class MaybeEmptyCheck : public InputCheck {
  std::optional<Diagnosis> find(const InputSearch &Search) const override {
    for (Operand Part : {Operand::Grid, Operand::Block})
      for (int Axis = 0; Axis < 3; ++Axis)
        if (std::optional<Diagnosis> D = findEmpty(Search, Part, Axis))
          return D;
    return std::nullopt;
  }
};
} // namespace

std::unique_ptr<Check> launchcheck::createMaybeEmptyCheck() {
  return std::make_unique<MaybeEmptyCheck>();
}
