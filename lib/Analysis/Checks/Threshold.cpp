//===- Threshold.cpp - Saying from which inputs a size fails --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/Threshold.h"
#include "Values/ForFindings.h"
#include "Verdicts/Explain.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace launchcheck;

static SmallVector<const Term *> varying(ArrayRef<const Term *> Terms) {
  return llvm::filter_to_vector(Terms,
                                [](const Term *T) { return !T->constant(); });
}

static const Term *withoutCasts(const Term *T) {
  T = T->canonical();
  return isa<CastTerm>(T) ? withoutCasts(T->operands().front()) : T;
}

/// The smallest part of \p Size that holds all its unknowns, on the arms that
/// \p Values take.
static const Term *commonPart(const Term *Size, Witness &Values) {
  if (const Term *Taken = ForFindings::presumptionOf(Size))
    return commonPart(Taken, Values);
  if (const auto *Choice = dyn_cast<SelectTerm>(Size)) {
    std::optional<uint64_t> Truth = Values.evaluate(Choice->condition());
    // The lesser of two values fails only if both do.
    bool Compares =
        Truth && llvm::any_of(ForFindings::unknownsOf(Choice->condition()),
                              [&](const UnknownTerm *U) {
                                return flowsInto(U, Choice->arm(!*Truth)) &&
                                       !flowsInto(U, Choice->arm(*Truth));
                              });
    return Truth && !Compares && !Choice->arm(*Truth)->constant()
               ? commonPart(Choice->arm(*Truth), Values)
               : Size;
  }
  SmallVector<const Term *> Parts = varying(Size->operands());
  const Term *Inner = Parts.size() == 1 && !isa<UnknownTerm>(Size)
                          ? commonPart(Parts.front(), Values)
                          : Size;
  // Its name stands in for a formula that cannot be given.
  return isa<NamedTerm>(Size) && !isa<NamedTerm>(Inner) &&
                 withoutCasts(Size) == withoutCasts(Inner)
             ? Size
             : Inner;
}

static unsigned countFactors(const Term *T, unsigned Depth = 0) {
  constexpr unsigned Deepest = 8;
  T = T->canonical();
  const auto *Both = dyn_cast<BinaryTerm>(T);
  if (T->constant() || Depth == Deepest ||
      (!Both && !isa<CastTerm, MathTerm>(T)))
    return !T->constant();
  unsigned Left = countFactors(T->operands().front(), Depth + 1);
  if (!Both || Both->opcode() == BO_Div)
    return Left;
  unsigned Right = countFactors(Both->right(), Depth + 1);
  return Both->opcode() == BO_Mul ? Left + Right : std::max(Left, Right);
}

static std::optional<Threshold> threadsThreshold(const InputSearch &Search,
                                                 ArrayRef<const Term *> Sizes) {
  SmallVector<std::string, 3> Factors;
  for (const Term *Size : Sizes) {
    std::string Text = formulaOf(Size, Search.File);
    if (Text.empty())
      return std::nullopt;
    if (Text != "1")
      Factors.push_back(contains(Text, " ") ? concat('(', Text, ')') : Text);
  }
  uint64_t Most = largestBlock(Search.K, Search.Target);
  return Threshold{concat(llvm::join(Factors, " * "), " > ", Most), Most,
                   /*IsJoint=*/true, unsigned(varying(Sizes).size())};
}

/// The threshold in all the inputs together, if there are several.
static std::optional<Threshold> jointThreshold(const InputSearch &Search,
                                               const Term *Size, Witness Values,
                                               InputSearch::Test Fails) {
  const Term *Joint = commonPart(Size, Values);
  std::string Text = formulaOf(Joint, Search.File);
  std::optional<uint64_t> Failing = Values.evaluate(Joint);
  if (ForFindings::unknownsOf(Joint).size() < 2 || Text.empty() ||
      !isa<BinaryTerm>(withoutCasts(Joint)) || !Joint->type().isInteger() ||
      int64_t(Failing.value_or(0)) < 1)
    return std::nullopt;
  uint64_t Least = *llvm::partition_point(llvm::seq<uint64_t>(1, *Failing),
                                          [&](uint64_t Value) {
                                            Values.set(Joint, Value);
                                            return !Fails(Values);
                                          });
  return Threshold{concat(Text, " > ", Least - 1), Least - 1, /*IsJoint=*/true,
                   countFactors(Joint)};
}

Threshold launchcheck::findThreshold(const InputSearch &Search,
                                     ArrayRef<const Term *> Sizes,
                                     const Fault &F, InputSearch::Varied Varied,
                                     uint64_t Least, Witness Values,
                                     InputSearch::Test Fails) {
  SmallVector<const Term *> Open = varying(Sizes);
  if (std::optional<Threshold> Joint =
          Open.size() == 1 ? jointThreshold(Search, Open.front(), Values, Fails)
          : F.Axis == 2    ? std::nullopt
                           : threadsThreshold(Search, Sizes))
    return *Joint;
  auto Names = llvm::map_to_vector(
      Varied, [&](const UnknownTerm *Input) { return Search.nameOf(Input); });
  if (llvm::is_contained(Names, "")) {
    std::string Text = formulaOf(Open.front(), Search.File);
    return {concat(Text.empty() ? operandName(F.Part, F.Axis) : Text, " > ",
                   F.Limit),
            Least - 1};
  }
  Threshold Single{concat("'", llvm::join(Names, "' and '"), "' > ", Least - 1),
                   Least - 1};
  // The threshold of one factor would mislead without the others.
  Single.Factors = countFactors(commonPart(Open.front(), Values));
  Unknowns Others = Search.inputsOf(Open.front(), F.Part);
  llvm::erase_if(Others, [&](const UnknownTerm *U) {
    return llvm::is_contained(Varied, U);
  });
  if (std::string Rest = describeValues(Search, Others, Values);
      Single.Factors > 1 && !Rest.empty())
    Single.Condition += ", even if " + Rest;
  return Single;
}

std::string launchcheck::describeValues(const InputSearch &Search,
                                        const Unknowns &Inputs,
                                        Witness &Values) {
  SmallVector<std::string> Parts;
  for (const UnknownTerm *Each : Inputs)
    if (std::string Name = Search.nameOf(Each); !Name.empty())
      Parts.push_back(
          concat("'", Name, "' is ",
                 formatValue(Values.evaluate(Each).value_or(0), Each->type())));
  return llvm::join(Parts, " and ");
}

std::vector<std::string>
launchcheck::describeBranches(const InputSearch &Search,
                              ArrayRef<const Term *> Sizes,
                              const Unknowns &Inputs, Witness &Values) {
  constexpr size_t MostNotes = 2;
  std::vector<std::string> Notes;
  llvm::SmallSetVector<const Term *, 16> Parts(llvm::from_range, Sizes);
  for (size_t Next = 0; Next < Parts.size() && Notes.size() < MostNotes;
       ++Next) {
    const auto *Choice = dyn_cast<SelectTerm>(Parts[Next]);
    std::optional<uint64_t> Truth =
        Choice ? Values.evaluate(Choice->condition()) : std::nullopt;
    if (!Truth) {
      if (!isa<UnknownTerm>(Parts[Next]) && !Parts[Next]->constant())
        Parts.insert_range(Parts[Next]->operands());
      continue;
    }
    Parts.insert(Choice->arm(*Truth));
    // A minimum or a default is no branch to the reader.
    if (llvm::any_of(ForFindings::unknownsOf(Choice->condition()),
                     [&](const UnknownTerm *U) {
                       return kindOf(U, Search.File) != InputKind::NoSize &&
                              (!llvm::is_contained(Inputs, U) ||
                               !flowsInto(U, Choice));
                     }))
      if (std::string Text =
              describeCondition(Choice->condition(), *Truth, Search.File);
          !Text.empty())
        Notes.push_back("the size is chosen so when " + Text);
  }
  return Notes;
}
