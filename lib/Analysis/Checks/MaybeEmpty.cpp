//===- MaybeEmpty.cpp - An input makes an axis 0 --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/InputRule.h"
#include "Checks/Threshold.h"
#include "Values/ForFindings.h"
#include "Verdicts/Explain.h"
#include "Verdicts/Guards.h"
#include "launchcheck/Advice/Likelihood.h"
#include "launchcheck/Advice/Words.h"
#include "launchcheck/Rules/Text.h"

using namespace clang;
using namespace launchcheck;

/// Whether the path compares with 0 or 1, or tests, an unknown other than
/// \p Input for which \p IsCount holds.
static bool testsCount(const InputSearch &Search, const UnknownTerm *Input,
                       llvm::function_ref<bool(const UnknownTerm *)> IsCount) {
  return llvm::any_of(Search.tests(), [&](const Term *T) {
    if (const auto *Test = dyn_cast<BinaryTerm>(T);
        Test && std::min(Test->left()->constant().value_or(2),
                         Test->right()->constant().value_or(2)) > 1)
      return false;
    return llvm::any_of(ForFindings::unknownsOf(T), [&](const UnknownTerm *U) {
      return U != Input && IsCount(U);
    });
  });
}

static bool excludesZero(const InputSearch &Search, const UnknownTerm *Count) {
  Witness Values(Search.V.Reached, {});
  auto Unmet = [&](uint64_t Value) {
    Values.set(Count, Value);
    return llvm::count_if(Search.Required, [&](const Requirement &R) {
      return Values.evaluate(R.first) == !R.second;
    });
  };
  return Unmet(0) > Unmet(1);
}

/// Whether the input is the distance of two pointers, and the path looks at
/// them.
static bool testsEnds(const InputSearch &Search, const UnknownTerm *Input) {
  const auto *Distance = dyn_cast_or_null<BinaryTerm>(Input->arguments());
  return Distance && mentions(Search.Required, [&](const Term *T) {
           return T == Distance->left();
         });
}

/// The least value, and each divisor by which \p Size takes a remainder: a last
/// batch that is full has none.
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

/// Whether \p Values make a difference of two inputs negative, as no real run
/// would.
static bool goesNegative(const Term *Size, Witness &Values) {
  bool Found = false;
  walkTerms(Size->canonical(), [&](const Term *T) {
    const auto *Both = dyn_cast<BinaryTerm>(T);
    Found |= Both && Both->opcode() == BO_Sub && !Both->right()->constant() &&
             Values.evaluate(Both->left()) < Values.evaluate(Both->right());
    return !isa<UnknownTerm>(T);
  });
  return Found;
}

namespace {
/// One axis, and one of its inputs.
struct Probe {
  const InputSearch &Search;
  Operand Part;
  int Axis;
  const UnknownTerm *Input;
  const Term *Size = Search.V.sizes(Part, Axis).front();
  std::string Name = Search.nameOf(Input);
  /// A value that is sure to give work, and overflows nothing.
  uint64_t Large = llvm::maxIntN(std::min<unsigned>(Input->type().Bits, 24));

  uint64_t inputIn(Witness &Values) const {
    return Values.evaluate(Input).value_or(0);
  }

  /// Whether the size is not 0 with \p Other in place of the input's value.
  bool hasWorkAt(Witness Values, uint64_t Other) const {
    Values.set(Input, Other);
    return Values.evaluate(Size).value_or(0);
  }

  InputFault describe(Witness &Values, const std::string &When) const {
    InputFault F{
        Part, Axis, Input, inputIn(Values), Search.gather(Input, Values), Size};
    F.Message = concat(operandName(Part, Axis), " is 0 when ", When,
                       ", and the launch is then refused");
    F.Notes = {"skip the launch when there is no work"};
    F.Broken = Rule::EmptyLaunch;
    return F;
  }

  /// The comparison that makes a quotient of several inputs 0, or empty. The
  /// threshold of one would mislead without the others.
  std::string compareOperands(Witness &Values) const {
    std::string Text;
    walkTerms(Size, [&](const Term *T) {
      const auto *Quotient = dyn_cast<BinaryTerm>(T);
      if (Text.empty() && Quotient && Quotient->opcode() == BO_Div &&
          Values.evaluate(T) == 0 && Values.evaluate(Quotient->left()) > 0 &&
          ForFindings::unknownsOf(Quotient->left()).size() > 1)
        if (std::string Left = formulaOf(Quotient->left(), Search.File),
            Right = formulaOf(Quotient->right(), Search.File);
            !Left.empty() && !Right.empty())
          Text = concat(Left, " < ", Right);
      return !isa<UnknownTerm>(T);
    });
    return Text;
  }

  InputFault describeQuotient(Witness &Values, const std::string &When) const {
    std::string Joint = compareOperands(Values);
    InputFault F = describe(Values, Joint.empty() ? When : Joint);
    F.Why.set(Evidence::RoundsToZero);
    F.Notes = {
        "round the division up, or skip the launch when there is no work"};
    return F;
  }

  /// The input is small, and its quotient rounds down to 0.
  std::optional<InputFault> findSmallDividend() const {
    std::optional<Witness> Small = Search.witnessAt(Input, 1);
    if (!Small || !inputIn(*Small) || Small->evaluate(Size) != 0 ||
        goesNegative(Size, *Small))
      return std::nullopt;
    uint64_t From = inputIn(*Small);
    if (From >= Large || !hasWorkAt(*Small, Large))
      return std::nullopt;
    uint64_t Works =
        *llvm::partition_point(llvm::seq(From, Large), [&](uint64_t Value) {
          return !hasWorkAt(*Small, Value);
        });
    // So narrow a range comes from a difference, as in "offsets.size() - 1".
    return Works == From + 1
               ? describe(*Small,
                          describeValues(Search, Search.inputsOf(Size, Part),
                                         *Small))
               : describeQuotient(*Small, concat("'", Name, "' < ", Works));
  }

  /// The input is larger than another, which it divides.
  std::optional<InputFault> findLargeDivisor(const Unknowns &All) const {
    std::optional<Witness> Values = Search.witnessAt(Input, 2);
    if (!Values || Values->evaluate(Size) != 0 || !hasWorkAt(*Values, 1))
      return std::nullopt;
    for (const UnknownTerm *Other : All)
      if (Witness Equal = *Values;
          Other != Input && !Search.nameOf(Other).empty()) {
        Equal.set(Other, inputIn(*Values));
        // A tensor's items are a multiple of each of its extents.
        if (!Equal.evaluate(Size).value_or(0) ||
            countsAllItems(Other, Search.File))
          continue;
        InputFault F = describeQuotient(
            *Values, concat("'", Search.nameOf(Other), "' < '", Name, "'"));
        F.Why.set(Evidence::IsSetting);
        return F;
      }
    return std::nullopt;
  }

  std::optional<InputFault> findEmptyAt(uint64_t Value) const {
    std::optional<Witness> Empty = Search.witnessAt(Input, Value);
    if (!Empty || inputIn(*Empty) != Value || Empty->evaluate(Size) != 0 ||
        goesNegative(Size, *Empty) ||
        !hasWorkAt(*Empty, Value ? Value - 1 : Large))
      return std::nullopt;
    // A test of all of a tensor's items covers each of its extents.
    if (!Value && (testsEnds(Search, Input) ||
                   testsCount(Search, Input, [&](const UnknownTerm *U) {
                     return countsAllItems(U, Search.File);
                   })))
      return std::nullopt;
    InputFault F = describe(*Empty, concat("'", Name, "' is ", Value));
    F.Why.set(Evidence::RoundsToZero, Value);
    // The tensors of one problem are mostly empty together.
    F.Why.set(Evidence::MayBeGuarded,
              !Value && testsCount(Search, Input, [&](const UnknownTerm *U) {
                return kindOf(U, Search.File) == InputKind::Count &&
                       U->type().isInteger() && excludesZero(Search, U);
              }));
    F.IsLoweredByName =
        !Value && testsCount(Search, Input, [&](const UnknownTerm *U) {
          return !U->is(Origin::Input) &&
                 suggests(Search.nameOf(U), Hint::Emptiness);
        });
    return F;
  }
};

class MaybeEmptyRule : public InputRule {
  static void forEachProbe(
      const InputSearch &Search,
      llvm::function_ref<void(const Probe &, const Unknowns &)> Visit) {
    for (Operand Part : {Operand::Grid, Operand::Block})
      for (auto [Axis, Size] : llvm::enumerate(Search.V.sizes(Part))) {
        Unknowns Inputs = Search.inputsOf(Size, Part);
        for (const UnknownTerm *Input : Inputs)
          if (Probe Each{Search, Part, int(Axis), Input}; !Each.Name.empty())
            Visit(Each, Inputs);
      }
  }

  /// One test of the grid mends them all, so a launch gets the likeliest.
  std::vector<InputFault> find(const InputSearch &Search) const override {
    std::vector<InputFault> Best;
    auto Points = [](const InputFault &F) {
      return likelihood({{Rule::MaybeEmpty}, F.Part, F.Axis, F.Why});
    };
    auto Consider = [&](std::optional<InputFault> F) {
      if (F && (Best.empty() || Points(*F) > Points(Best.front())))
        Best = {*F};
    };
    forEachProbe(Search, [&](const Probe &Each, const Unknowns &All) {
      Consider(Each.findSmallDividend());
      for (uint64_t Value : emptyingValues(Each.Size, Each.Input->type()))
        Consider(Each.findEmptyAt(Value));
      if (All.size() > 1)
        Consider(Each.findLargeDivisor(All));
    });
    return Best;
  }

  bool isHarmless(const SymbolicLaunch &L, const Advice &A) const override {
    auto MayBeZero = [&](const Term *T) {
      return !T->type().isInteger() ||
             L.rangeOf(T).contains(llvm::APInt(T->type().Bits, 0));
    };
    return llvm::none_of(llvm::concat<const Term *const>(L.V.Grid, L.V.Block),
                         [&](const Term *Size) {
                           // The range may hold 0 only since a sum can wrap.
                           Unknowns Inputs = unknownsOf(Size);
                           return MayBeZero(Size) &&
                                  (A.Why.has(Evidence::RoundsToZero) ||
                                   Inputs.empty() ||
                                   llvm::any_of(Inputs, MayBeZero));
                         });
  }

  Unknowns guarded(const InputSearch &Search) const override {
    Unknowns Guarded;
    forEachProbe(Search, [&](const Probe &Each, const Unknowns &) {
      Witness Unchecked(Search.V.Reached, {});
      Unchecked.set(Each.Input, 0);
      if (Unchecked.evaluate(Each.Size) == 0 &&
          excludesZero(Search, Each.Input))
        Guarded.push_back(Each.Input);
    });
    return Guarded;
  }
};
} // namespace

const InputRule &launchcheck::getMaybeEmptyRule() {
  static const MaybeEmptyRule Only;
  return Only;
}
