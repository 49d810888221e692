//===- InputSearch.cpp - Trying values for inputs -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/InputSearch.h"
#include "Values/ForFindings.h"
#include "Verdicts/Explain.h"
#include "Verdicts/Guards.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;
using namespace launchcheck;

static constexpr unsigned MostInputs = 8;
static constexpr unsigned RangeFuel = 1024;
/// No machine has room for a problem of so many items.
static constexpr uint64_t MostItems = uint64_t(1) << 36;

namespace {
/// Follows one input, and looks at no term twice.
class FlowTest {
public:
  explicit FlowTest(const UnknownTerm *Input) : Input(Input) {}

  bool into(const Term *Value) {
    llvm::SmallSetVector<const Term *, 16> Parts;
    auto Add = [&](const Term *T) {
      if (!Unreached.contains(T->canonical()))
        Parts.insert(T->canonical());
    };
    Add(Value);
    for (size_t Next = 0; Next < Parts.size(); ++Next) {
      const Term *T = Parts[Next];
      if (T == Input)
        return true;
      if (isa<UnknownTerm>(T) && isPointerOrStatus(cast<UnknownTerm>(T)))
        continue;
      llvm::for_each(T->operands().drop_front(isa<SelectTerm>(T)), Add);
      if (const Term *Taken = ForFindings::presumptionOf(T))
        Add(Taken);
    }
    Unreached.insert_range(Parts);
    return false;
  }

private:
  const UnknownTerm *Input;
  llvm::SmallPtrSet<const Term *, 16> Unreached;
};
} // namespace

bool launchcheck::flowsInto(const UnknownTerm *Input, const Term *Value) {
  return FlowTest(Input).into(Value);
}

SmallVector<const Term *, 8> SymbolicLaunch::values() const {
  auto All = llvm::to_vector<8>(V.sizes());
  All.append(Told);
  return All;
}

llvm::ConstantRange SymbolicLaunch::rangeOf(const Term *T) const {
  return V.Reached->ranges(RangeFuel).of(T);
}

SmallVector<Binding, 2>
SymbolicLaunch::propertiesOfDevice(ArrayRef<Requirement> Required) const {
  SmallVector<const Term *, 8> Terms = values();
  llvm::append_range(Terms, llvm::make_first_range(Required));
  for (const OptIn &Each : OptIns)
    Terms.push_back(Each.Bytes);
  return bindDevice(Terms, Target);
}

InputSearch::InputSearch(SymbolicLaunch L, ArrayRef<Requirement> Required)
    : SymbolicLaunch(std::move(L)), Required(Required) {
  OfDevice = propertiesOfDevice(Required);
  if (!Declared.empty())
    findDeclared();
  findRelevant();
}

/// A size is defined only if these are not 0, whatever arms its choices take.
static void requireDivisors(ArrayRef<const Term *> Sizes,
                            std::vector<Requirement> &Out) {
  llvm::SmallSetVector<const Term *, 16> Parts;
  for (const Term *Size : Sizes)
    Parts.insert(Size->canonical());
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    const Term *T = Parts[Next];
    if (const auto *Quotient = dyn_cast<BinaryTerm>(T);
        Quotient && llvm::is_contained({BO_Div, BO_Rem}, Quotient->opcode()) &&
        T->type().isInteger() && !Quotient->right()->constant())
      Out.emplace_back(Quotient->right(), true);
    if (!isa<UnknownTerm>(T))
      Parts.insert_range(isa<SelectTerm>(T) ? T->operands().take_front()
                                            : T->operands());
  }
}

/// A check that has nothing to do with the sizes is taken to pass for some
/// input. One that tests no input at all has its own answer.
void InputSearch::findRelevant() {
  std::vector<Requirement> Parts = splitConjunctions(Required);
  llvm::SmallPtrSet<const Term *, 16> Tied(llvm::from_range,
                                           ForFindings::freeUnknownsOf(Sizes));
  Tied.insert_range(llvm::make_first_range(OfDevice));
  auto Tested = llvm::map_to_vector<4>(Parts, [](const Requirement &R) {
    return ForFindings::freeUnknownsOf(R.first);
  });
  auto IsRelevant = [&](const Unknowns &Own) {
    return Own.empty() ||
           llvm::any_of(Own, [&](const Term *U) { return Tied.contains(U); });
  };
  for (size_t Before = 0; std::exchange(Before, Tied.size()) != Tied.size();)
    for (const Unknowns &Own : llvm::make_filter_range(Tested, IsRelevant))
      Tied.insert_range(Own);
  for (auto [R, Own] : llvm::zip(Parts, Tested))
    if (IsRelevant(Own))
      Relevant.push_back(R);
  // An inner divisor has to be mended before an outer one can be evaluated.
  size_t Conditions = Relevant.size();
  requireDivisors(Sizes, Relevant);
  std::reverse(Relevant.begin() + Conditions, Relevant.end());
}

std::optional<uint64_t> InputSearch::leastValue(const Term *Size,
                                                Witness &Values) {
  constexpr unsigned Deepest = 32;
  Size = Size->canonical();
  if (std::optional<uint64_t> Value = Values.evaluate(Size);
      Value || Size->depth() > Deepest)
    return Value;
  if (const Term *Taken = ForFindings::presumptionOf(Size))
    return leastValue(Taken, Values);
  const auto *Both = dyn_cast<BinaryTerm>(Size);
  if (!Size->type().isInteger() ||
      (Both ? !llvm::is_contained({BO_Add, BO_Mul}, Both->opcode())
            : !isa<CastTerm>(Size)))
    return std::nullopt;
  std::optional<uint64_t> First = leastValue(Size->operands().front(), Values);
  if (!Both)
    return First ? applyCast(Size->operands().front()->type(), Size->type(),
                             *First)
                 : std::nullopt;
  std::optional<uint64_t> Second = leastValue(Both->right(), Values);
  uint64_t Neutral = Both->opcode() == BO_Mul;
  return First || Second
             ? applyBinary(Both->opcode(), Size->type(),
                           First.value_or(Neutral), Second.value_or(Neutral))
             : std::nullopt;
}

/// A range for "heads" is also one for "shape.heads".
void InputSearch::findDeclared() {
  auto Match = [&](const Term *T, StringRef Name) {
    for (const InputRange &Range : Declared)
      if (StringRef Rest = Name;
          T->type().isInteger() && Rest.consume_back(Range.Name) &&
          (Rest.empty() || Rest.ends_with(".") || Rest.ends_with("->")))
        Ranged.emplace_back(T, &Range);
  };
  for (const UnknownTerm *Each : ForFindings::freeUnknownsOf(Sizes))
    Match(Each, nameOf(Each));
  walkTerms(Sizes, [&](const Term *T) {
    if (const auto *Named = dyn_cast<NamedTerm>(T); Named && !T->constant()) {
      Unknowns Parts = ForFindings::freeUnknownsOf(T);
      auto *Copied = llvm::find_if(
          Parts, [&](const UnknownTerm *U) { return isCopyOf(T, U); });
      Match(Copied == Parts.end() ? T : *Copied,
            Named->variable()->getNameAsString());
    }
    return !isa<UnknownTerm>(T);
  });
}

std::string InputSearch::nameOf(const UnknownTerm *Input) const {
  return inputName(Input, Sizes, File);
}

/// A block, or a whole dim3, that unseen code chose was most likely chosen to
/// fit.
bool InputSearch::isInput(const UnknownTerm *Unknown, Operand Part) const {
  InputKind Kind = kindOf(Unknown, File);
  return isData(Kind) ||
         (Kind == InputKind::Shape && Unknown->is(Origin::Input)) ||
         (Kind == InputKind::Unseen && Part == Operand::Grid);
}

ArrayRef<const Term *> InputSearch::tests() const {
  if (Tests)
    return *Tests;
  Tests.emplace();
  mentions(Required, [&](const Term *T) {
    const auto *Test = dyn_cast<BinaryTerm>(T);
    if (Test ? isComparison(Test->opcode()) && Test->left()->type() != BoolType
             : isa<UnknownTerm>(T) && T->type() == BoolType)
      Tests->push_back(T);
    return false;
  });
  return *Tests;
}

/// Calls \p Visit with each other unknown in a test of \p Input, and with
/// whether that is one for equality.
static void
forEachRival(ArrayRef<const Term *> Tests, const UnknownTerm *Input,
             llvm::function_ref<void(const UnknownTerm *, bool)> Visit) {
  FlowTest Flows(Input);
  for (const Term *T : Tests) {
    const auto *Test = dyn_cast<BinaryTerm>(T);
    if (Flows.into(T))
      for (const UnknownTerm *Other : ForFindings::unknownsOf(T))
        if (Other != Input)
          Visit(Other, Test && BinaryOperator::isEqualityOp(Test->opcode()));
  }
}

/// A comparison with what is not known may well be the bound. So may unseen
/// code that is asked about the input. Two extents that must be equal can both
/// be large.
bool InputSearch::isJudgedUnseen(const UnknownTerm *Input) const {
  auto [It, IsNew] = JudgedUnseen.try_emplace(Input, false);
  bool &IsJudged = It->second;
  if (!IsNew)
    return IsJudged;
  forEachRival(tests(), Input, [&](const UnknownTerm *Other, bool IsEquality) {
    InputKind Kind = kindOf(Other, File);
    if (flowsInto(Input, Other))
      IsJudged |= Kind != InputKind::NoSize;
    else if (Kind == InputKind::Device)
      IsJudged |= !llvm::is_contained(llvm::make_first_range(OfDevice), Other);
    else if (Kind == InputKind::Unseen)
      IsJudged |= !IsEquality || Other->isLost();
  });
  return IsJudged;
}

Unknowns InputSearch::rivalsOf(const UnknownTerm *Input) const {
  Unknowns Rivals;
  forEachRival(tests(), Input, [&](const UnknownTerm *Other, bool IsEquality) {
    if (!IsEquality && isData(kindOf(Other, File)))
      Rivals.push_back(Other);
  });
  return Rivals;
}

Unknowns InputSearch::inputsOf(const Term *Size, Operand Part) const {
  Unknowns Inputs = ForFindings::freeUnknownsOf(Size);
  // What only chooses between values, such as a pointer or a flag, is no size.
  llvm::erase_if(Inputs, [&](const UnknownTerm *U) {
    return U->type() == BoolType || kindOf(U, File) == InputKind::NoSize ||
           llvm::is_contained(llvm::make_first_range(OfDevice), U);
  });
  if (Inputs.size() > MostInputs ||
      !llvm::all_of(Inputs, [&](const UnknownTerm *U) {
        return isInput(U, Part) || !flowsInto(U, Size);
      }))
    return {};
  llvm::erase_if(Inputs, [&](const UnknownTerm *U) {
    // What the user's code never mentions is a library's or a wrapper's choice.
    return !U->type().isInteger() || !isInput(U, Part) || isJudgedUnseen(U) ||
           ((!V.Site || V.Site->InLibrary) && nameOf(U).empty());
  });
  return Inputs;
}

std::pair<uint64_t, uint64_t>
InputSearch::boundsOf(const UnknownTerm *Input) const {
  auto [It, IsNew] = Bounds.try_emplace(Input, 1, 0);
  if (!IsNew)
    return It->second;
  unsigned Bits = Input->type().Bits;
  llvm::ConstantRange Range = rangeOf(Input);
  if (Input->type().isSigned())
    Range = Range.intersectWith(
        {llvm::APInt::getZero(Bits), llvm::APInt::getSignedMinValue(Bits)},
        llvm::ConstantRange::Unsigned);
  if (Range.isEmptySet())
    return It->second;
  uint64_t Least = Range.getUnsignedMin().getZExtValue(),
           Most = Range.getUnsignedMax().getLimitedValue(MostItems);
  for (auto [Subject, Given] : Ranged)
    if (Subject == Input) {
      Least = std::max<uint64_t>(Least, Given->Least);
      Most = std::min<uint64_t>(Most, Given->Most);
    }
  return It->second = {Least, Most};
}

std::optional<Witness> InputSearch::witnessAt(Varied Inputs,
                                              uint64_t Value) const {
  return solve(Inputs, Value, startFor(Inputs));
}

/// Powers of two stand for all values, with their neighbours, which have the
/// small odd factors. A search that runs out of fuel is dear, and mostly fails
/// for a reason that no value cures, so the first that are tried lie far apart.
const Witness *InputSearch::startFor(Varied Inputs) const {
  constexpr unsigned Apart = 5, MostExhausted = 16;
  auto [It, IsNew] = Starts.try_emplace(Unknowns(Inputs));
  std::optional<Witness> &Start = It->second;
  unsigned Before = Exhausted;
  for (unsigned First = 0; IsNew && First < Apart; ++First)
    for (uint64_t Round = 1 << First; Round <= MostItems; Round <<= Apart)
      for (uint64_t Value : {Round, Round + 1})
        if (!Start && Exhausted - Before < MostExhausted)
          Start = solve(Inputs, Value, nullptr);
  return Start ? &*Start : nullptr;
}

std::optional<Witness> InputSearch::solve(Varied Inputs, uint64_t Value,
                                          const Witness *Start) const {
  auto Bound = llvm::map_to_vector<2>(Inputs, [&](const UnknownTerm *Input) {
    auto [Least, Most] = boundsOf(Input);
    return Binding(Input, std::max(std::min(Value, Most), Least));
  });
  auto [It, IsNew] = Witnesses.try_emplace(Bound);
  if (IsNew)
    It->second = witnessWith(Bound, Start);
  return It->second;
}

std::optional<Witness> InputSearch::witnessWith(ArrayRef<Binding> Inputs,
                                                const Witness *Start) const {
  SmallVector<Binding, 2> Fixed = OfDevice;
  for (auto [Input, Value] : Inputs) {
    auto [Least, Most] = boundsOf(Input);
    if (Least > Most)
      return std::nullopt;
    Fixed.emplace_back(Input, std::clamp(Value, Least, Most));
  }
  Witness Values = Start ? *Start : Witness(V.Reached, Relevant);
  Values.trustUnknowable();
  for (auto [Subject, Given] : Ranged)
    if (const auto *Input = dyn_cast<UnknownTerm>(Subject))
      Values.set(Input, boundsOf(Input).second);
  auto IsInRange = [&](auto Each) {
    std::optional<uint64_t> Own = Values.evaluate(Each.first);
    return !Own || (*Own >= Each.second->Least && *Own <= Each.second->Most);
  };
  if (Values.solve(Fixed) && llvm::all_of(Ranged, IsInRange))
    return Values;
  Exhausted += Values.isExhausted();
  return std::nullopt;
}

std::optional<uint64_t> InputSearch::leastFailing(Varied Inputs,
                                                  Test Fails) const {
  const Witness *Start = startFor(Inputs);
  if (!Start)
    return std::nullopt;
  // Most values are harmless whatever else the path needs, which is far cheaper
  // to see than to meet its conditions.
  auto MayFailAt = [&](uint64_t Value) {
    Witness Guess = *Start;
    for (const UnknownTerm *Input : Inputs) {
      auto [Low, High] = boundsOf(Input);
      Guess.set(Input, std::clamp(Value, Low, High));
    }
    return Fails(Guess);
  };
  auto FailsAt = [&](uint64_t Value) {
    std::optional<Witness> Values =
        MayFailAt(Value) ? witnessAt(Inputs, Value) : std::nullopt;
    return Values && Fails(*Values);
  };
  uint64_t Least = UINT64_MAX, Most = 0;
  for (const UnknownTerm *Input : Inputs) {
    auto [Low, High] = boundsOf(Input);
    Least = std::min(Least, std::max<uint64_t>(Low, 1));
    Most = std::max(Most, High);
  }
  uint64_t Works = Least - 1, Failing = Least;
  while (!FailsAt(Failing)) {
    if (Failing >= Most)
      return std::nullopt;
    // A value that the path does not take says nothing of those below it.
    if (!MayFailAt(Failing) || witnessAt(Inputs, Failing))
      Works = Failing;
    // Code may do better with a round size, so its neighbour is tried too.
    Failing = llvm::isPowerOf2_64(Failing)
                  ? Failing + 1
                  : std::min(llvm::NextPowerOf2(Failing), Most);
  }
  // A quotient is too large for small values, which no upper bound prevents.
  if (Failing == Least && Most > Least && OptIns.empty() &&
      !FailsAt(std::min(Most, Least + (1 << 20))))
    return std::nullopt;
  // The path may take only multiples of a small number or of a tile, so the
  // nearest below stands in.
  constexpr uint64_t LargestSmall = 8, LargestTile = 1024;
  return *llvm::partition_point(
      llvm::seq(Works + 1, Failing), [&](uint64_t Value) {
        for (uint64_t Step = 1;
             Step <= LargestTile && Value > Works && MayFailAt(Value);) {
          if (std::optional<Witness> Values = witnessAt(Inputs, Value))
            return !Fails(*Values);
          Step = Step < LargestSmall ? Step + 1 : Step * 2;
          Value =
              Step <= LargestSmall ? Value - 1 : llvm::alignDown(Value, Step);
        }
        return true;
      });
}

Evidence InputSearch::gather(Varied Inputs, Witness &Values) const {
  Evidence Why;
  for (const UnknownTerm *Input : Inputs) {
    Why.Inputs.push_back({kindOf(Input, File), nameOf(Input)});
    Why.set(Evidence::IsToldToKernel,
            llvm::any_of(V.Arguments,
                         [&](const Term *T) { return flowsInto(Input, T); }));
  }
  Why.set(Evidence::IsDeclared,
          llvm::all_of(Inputs, [&](const UnknownTerm *Input) {
            return llvm::any_of(Ranged, [&](auto Each) {
              return flowsInto(Input, Each.first);
            });
          }));
  Why.Items = 1;
  for (const Term *Axis : ArrayRef(Sizes).take_front(6))
    Why.Items =
        llvm::SaturatingMultiply(Why.Items, Values.evaluate(Axis).value_or(1));
  return Why;
}
