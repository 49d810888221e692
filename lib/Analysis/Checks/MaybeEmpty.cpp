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

/// Whether the size is 0 with the input at 0, and not for all its values.
static bool emptiesAxis(const InputSearch &Search, const UnknownTerm *Input,
                        const Term *Size) {
  std::optional<Witness> Empty = Search.witnessAt(Input, 0);
  if (!Empty || Empty->evaluate(Size) != 0)
    return false;
  Empty->set(Input, llvm::maxIntN(std::min<unsigned>(Input->type().Bits, 24)));
  return Empty->evaluate(Size).value_or(0);
}

namespace {
class MaybeEmptyCheck : public InputCheck {
  std::optional<Diagnosis> find(const InputSearch &Search) const override {
    for (Operand Part : {Operand::Grid, Operand::Block})
      for (auto [Axis, Size] : llvm::enumerate(Search.V.sizes(Part)))
        for (const UnknownTerm *Input : Search.inputsOf(Size, Part)) {
          std::string Name = inputName(Input, Size, Search.Context.File);
          if (Name.empty() || !emptiesAxis(Search, Input, Size) ||
              testsCount(Search, Input) || testsEnds(Search, Input))
            continue;
          Diagnosis D = Search.diagnose(Rule::MaybeEmpty, Part, Axis, 0);
          D.Message = concat(operandName(Part, Axis), " is 0 when '", Name,
                             "' is 0, and the launch is then refused");
          D.Notes.push_back({D.Loc, "skip the launch when there is no work"});
          return D;
        }
    return std::nullopt;
  }
};
} // namespace

std::unique_ptr<Check> launchcheck::createMaybeEmptyCheck() {
  return std::make_unique<MaybeEmptyCheck>();
}
