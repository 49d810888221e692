//===- ValuesTest.cpp - Terms, ranges, paths, witnesses and cases ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RandomTerms.h"
#include "Values/Cases.h"
#include "Values/ForFindings.h"
#include "clang/Basic/LLVM.h"
#include "gtest/gtest.h"

using namespace clang;
using namespace launchcheck;

static constexpr unsigned Seeds = 5000;

namespace {
struct Values : testing::Test {
  const Term *number(int Value) { return Terms.constant(Value, IntType); }
  const Term *compare(const Term *T, BinaryOperatorKind Op, int Value) {
    return Terms.binary(Op, T, number(Value));
  }

  TermBuilder Terms;
  PathBuilder Paths{Terms};
  const Path *Start = Paths.start();
  const Term *N = Terms.unknown(IntType, Origin::Input);
};
} // namespace

TEST_F(Values, FoldingKeepsTheValue) {
  for (unsigned Seed = 0; Seed < Seeds; ++Seed) {
    RandomTerms Random(Terms, Seed);
    Sample S =
        Seed % 2 ? Random.condition(3) : Random.integer(Random.anyType(), 4);
    ASSERT_EQ(Random.valueOf(S.Symbolic), S.bits()) << textOf(*S.Symbolic);
  }
}

TEST_F(Values, EachVersionOfAMapKeepsItsEntries) {
  using Reference = std::map<const Term *, const Term *>;
  llvm::BumpPtrAllocator Arena;
  std::vector<std::pair<TermMap<Term>, Reference>> Versions(1);
  for (int Step = 0; Step < 400; ++Step) {
    auto [Map, Expected] = Versions[Step - Step % 3];
    const Term *Key = number(Step * Step % 257),
               *Value = Step % 7 ? number(-Step) : nullptr;
    Map.set(Key, Value, Arena);
    Expected[Key] = Value;
    Versions.emplace_back(Map, Expected);
  }
  for (const auto &[Map, Expected] : Versions) {
    Reference Found, Walked;
    for (int Each = 0; Each < 257; ++Each)
      if (const Term *const *Value = Map.find(number(Each)))
        Found[number(Each)] = *Value;
    Map.forEach([&](const Term *Key, const Term *Value) {
      EXPECT_TRUE(Walked.emplace(Key, Value).second);
    });
    ASSERT_EQ(Found, Expected);
    ASSERT_EQ(Walked, Expected);
  }
}

TEST_F(Values, EqualTermsShareACanonicalForm) {
  const Term *Sum = compare(number(2), BO_Add, 3);
  EXPECT_EQ(textOf(*Sum), "(2 + 3)");
  EXPECT_EQ(Terms.binary(BO_Mul, N, Sum)->canonical(), compare(N, BO_Mul, 5));
  EXPECT_NE(compare(N, BO_Add, 5), compare(N, BO_Mul, 5));
  EXPECT_NE(N, Terms.unknown(IntType, Origin::Input));
}

TEST_F(Values, WhatIsUndefinedOrTooDeepIsLost) {
  EXPECT_TRUE(compare(number(1), BO_Div, 0)->canonical()->isLost());
  EXPECT_TRUE(compare(number(INT_MIN), BO_Rem, -1)->canonical()->isLost());
  EXPECT_TRUE(compare(number(1), BO_Shl, 32)->canonical()->isLost());
  const Term *Huge =
      Terms.constant(llvm::bit_cast<uint64_t>(1e10), {TermType::Float, 64});
  EXPECT_TRUE(Terms.convert(Huge, IntType)->canonical()->isLost());
  const Term *Deep = N, *Address = Terms.object();
  for (unsigned Count = 0; Count <= TermBuilder::MaxDepth; ++Count)
    Deep = compare(Deep, BO_Add, 1);
  EXPECT_TRUE(Deep->isLost());
  EXPECT_FALSE(Terms.lostAddress());
  for (unsigned Count = 0; Count <= TermBuilder::MaxDepth; ++Count)
    Address = Terms.member(Address, Terms.index(1));
  EXPECT_TRUE(Terms.lostAddress());
}

TEST_F(Values, AnArrayGivesBackTheLastStore) {
  for (unsigned Seed = 0; Seed < Seeds / 10; ++Seed) {
    RandomTerms Random(Terms, Seed);
    auto Index = [&] {
      Sample Any = Random.integer(IndexType, 1);
      return std::pair(
          Terms.binary(BO_And, Any.Symbolic, Terms.index(3))->canonical(),
          Any.bits() & 3);
    };
    const Term *Array = Terms.constant(0, AggregateType);
    uint64_t Held[4] = {};
    for (int Count = 0; Count < 8; ++Count) {
      auto [Written, At] = Index();
      Sample Value = Random.integer(IntType, 1);
      Array = Terms.update(Array, Written, Value.Symbolic);
      Held[At] = Value.bits();
      auto [Read, From] = Index();
      ASSERT_EQ(Random.valueOf(Terms.project(Array, Read, IntType)), Held[From])
          << textOf(*Array);
    }
  }
}

TEST_F(Values, ARangeHoldsTheValueWithAnyFuel) {
  unsigned Narrowed = 0;
  for (unsigned Seed = 0; Seed < Seeds; ++Seed) {
    RandomTerms Random(Terms, Seed);
    const Path *Taken = Start;
    for (int Count = 0; Count < 4; ++Count) {
      Sample If = Random.condition(Count % 3);
      Taken = Paths.assume(Taken, If.Symbolic, If.bits());
      ASSERT_TRUE(Taken) << textOf(*If.Symbolic);
    }
    std::vector<Sample> All = Random.Inputs;
    All.push_back(Random.integer(Random.anyType(), 3));
    for (const Sample &S : All) {
      for (unsigned Fuel : {0, 3, 1000})
        ASSERT_TRUE(Taken->ranges(Fuel).of(S.Symbolic).contains(S.Value))
            << textOf(*Taken) << textOf(*S.Symbolic);
      Narrowed += Taken->ranges(1000).of(S.Symbolic) !=
                  Start->ranges(1000).of(S.Symbolic);
    }
  }
  EXPECT_GT(Narrowed, Seeds / 2);
}

TEST_F(Values, RangesFollowConditionsAndAllowWrapping) {
  const Path *Positive = Paths.assume(Start, compare(N, BO_GT, 0), true);
  const Path *Small = Paths.assume(Positive, compare(N, BO_GT, 1024), false);
  const Term *Blocks = compare(compare(N, BO_Add, 255), BO_Div, 256);
  EXPECT_EQ(textOf(Small->ranges(100).of(Blocks)), "[1,5)");
  EXPECT_TRUE(Positive->ranges(100).of(Blocks).getSignedMin().isNegative());
  EXPECT_FALSE(Paths.assume(Small, compare(N, BO_EQ, 2000), true));
}

TEST_F(Values, AJoinAdmitsEachSideAndTellsThemApart) {
  unsigned Joins = 0;
  for (unsigned Seed = 0; Seed < Seeds; ++Seed) {
    RandomTerms Random(Terms, Seed);
    Sample Fork = Random.condition(1), Then = Random.condition(1),
           Else = Random.condition(1);
    const Path *Taken =
        Paths.assume(Paths.assume(Start, Fork.Symbolic, Fork.bits()),
                     Then.Symbolic, Then.bits());
    const Path *Other = Paths.assume(
        Paths.assume(Start, Fork.Symbolic, !Fork.bits()), Else.Symbolic, true);
    if (!Other)
      continue;
    ++Joins;
    bool IsFirst = Seed % 2;
    const Term *InFirst = nullptr;
    const Path *Joined = IsFirst ? Paths.join(Taken, Other, InFirst)
                                 : Paths.join(Other, Taken, InFirst);
    ASSERT_TRUE(Joined);
    ASSERT_EQ(Random.valueOf(InFirst), IsFirst) << textOf(*InFirst);
    for (const Sample &Input : Random.Inputs)
      ASSERT_TRUE(Joined->ranges(100).of(Input.Symbolic).contains(Input.Value))
          << textOf(*Joined);
  }
  EXPECT_GT(Joins, Seeds / 4);
}

TEST_F(Values, AWitnessMeetsEveryRequirement) {
  unsigned Solved = 0, Tried = Seeds / 10;
  for (unsigned Seed = 0; Seed < Tried; ++Seed) {
    RandomTerms Random(Terms, Seed);
    std::vector<Requirement> Required;
    for (int Count = 0; Count < 3; ++Count) {
      Sample If = Random.condition(1);
      Required.emplace_back(If.Symbolic, If.bits());
    }
    Witness Found(Start, Required);
    if (!Found.solve())
      continue;
    ++Solved;
    for (auto [Condition, Truth] : Required)
      ASSERT_EQ(Found.evaluate(Condition), Truth) << textOf(*Condition);
  }
  EXPECT_GT(Solved, Tried * 3 / 4);
}

TEST_F(Values, AWitnessChoosesOnlyWhatIsFree) {
  auto CanBeSeven = [&](const Term *T) {
    Requirement Seven{compare(T, BO_EQ, 7), true};
    return Witness(Start, Seven).solve();
  };
  EXPECT_TRUE(CanBeSeven(N));
  EXPECT_TRUE(CanBeSeven(Terms.unknown(IntType, Origin::Opaque)));
  EXPECT_FALSE(CanBeSeven(Terms.unknown(IntType, Origin::Status)));
  EXPECT_FALSE(CanBeSeven(Terms.lost(IntType)));
  EXPECT_FALSE(CanBeSeven(Terms.presuming(N, Presumed(number(8)))));
  EXPECT_TRUE(CanBeSeven(Terms.presuming(Terms.lost(IntType), Presumed(N))));
}

TEST_F(Values, APresumptionBoundsNoRange) {
  const Term *Taken = Terms.presuming(N, Presumed(number(8)));
  EXPECT_EQ(ForFindings::presumptionOf(Taken), number(8));
  EXPECT_TRUE(Taken->operands().empty());
  EXPECT_TRUE(Start->ranges(100).of(Taken).isFullSet());
  const Term *Either =
      Terms.twoFaced(compare(N, BO_GT, 0), Terms.boolean(false));
  EXPECT_TRUE(Start->ranges(100).of(Either).isFullSet());
  EXPECT_EQ(Witness(Start, {}).evaluate(Either), 0U);
}

TEST_F(Values, CasesChooseByInputsAlone) {
  auto ValuesOf = [&](const Term *Chooser, const Path *Reached) {
    const Term *Size =
        Terms.select(compare(Chooser, BO_GT, 9), number(2048), number(64));
    std::vector<uint64_t> All;
    Case::forEach(Reached, N, Size, [&](Case &C) {
      if (std::optional<uint64_t> Value = C.valueOf(Size))
        All.push_back(*Value);
    });
    return All;
  };
  using List = std::vector<uint64_t>;
  EXPECT_EQ(ValuesOf(N, Start), List({2048, 64}));
  EXPECT_EQ(ValuesOf(N, Paths.assume(Start, compare(N, BO_LT, 5), true)),
            List({64}));
  EXPECT_EQ(ValuesOf(Terms.unknown(IntType, Origin::Device), Start), List());
}

TEST_F(Values, OnlySignedArithmeticIsMeantNotToWrap) {
  auto Square = [&](TermType Type) {
    const Term *Side = Terms.constant(70000, Type);
    return Case(Start)
        .intendedValueOf(Terms.binary(BO_Mul, Side, Side))
        .getZExtValue();
  };
  EXPECT_EQ(Square(IntType), 4900000000U);
  EXPECT_EQ(Square(AxisType), 4900000000U % (1ULL << 32));
}

#ifndef NDEBUG
TEST_F(Values, AssertionsHoldTheKinds) {
  EXPECT_DEATH(Terms.select(N, number(1), number(2)), "BoolType");
  EXPECT_DEATH(Terms.member(Terms.object(), N), "isElement");
  EXPECT_DEATH(cast<SelectTerm>(N)->dump(), "incompatible type");
}
#endif
