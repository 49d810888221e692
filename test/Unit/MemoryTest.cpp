//===- MemoryTest.cpp - What is certain, and what is presumed -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memory/Memory.h"
#include "RandomTerms.h"
#include "gtest/gtest.h"

using namespace launchcheck;

namespace {
struct Memories : testing::Test {
  const Term *number(int Value) { return Terms.constant(Value, IntType); }
  const Term *newObject(const Term *Value) {
    const Term *Address = Terms.object();
    Store.store(S, Address, Value);
    return Address;
  }
  /// What a proof knows of the integer at \p Address.
  std::optional<uint64_t> certain(const Term *Address) {
    llvm::ConstantRange Range =
        S.Reached->ranges(100).of(Store.load(S, Address, IntType));
    return Range.isSingleElement()
               ? std::optional(Range.getLower().getZExtValue())
               : std::nullopt;
  }
  /// What a finding takes it to be.
  std::optional<uint64_t> presumed(const Term *Address) {
    return Witness(S.Reached, {}).evaluate(Store.load(S, Address, IntType));
  }

  TermBuilder Terms;
  PathBuilder Paths{Terms};
  Memory Store{Terms, Paths};
  State S = Store.start();
};

/// Runs random stores and branches, and keeps one real run beside them.
struct RandomStores {
  void run(State &S, bool IsTaken, unsigned Depth) {
    for (int Count = 0; Count < 3 && S; ++Count) {
      Sample If = Random.condition(0);
      if (Depth && !Random.below(3)) {
        State Else = Store.assume(S, If.Symbolic, false);
        S = Store.assume(S, If.Symbolic, true);
        run(S, IsTaken && If.bits(), Depth - 1);
        run(Else, IsTaken && !If.bits(), Depth - 1);
        S = Store.merge(S, Else);
        continue;
      }
      unsigned First = Random.below(3), Second = Random.below(3),
               Target = If.bits() ? First : Second;
      Sample Value = Random.integer(IntType, 0);
      Store.store(S, Terms.select(If.Symbolic, Objects[First], Objects[Second]),
                  Value.Symbolic);
      if (IsTaken)
        Held[Target] = Value.bits();
    }
  }

  TermBuilder &Terms;
  Memory &Store;
  RandomTerms Random;
  std::array<const Term *, 3> Objects;
  std::array<uint64_t, 3> Held = {};
};
} // namespace

TEST_F(Memories, AgreesWithARealRun) {
  for (unsigned Seed = 0; Seed < 1000; ++Seed) {
    S = Store.start();
    RandomStores Program{
        Terms,
        Store,
        {Terms, Seed},
        {newObject(number(0)), newObject(number(0)), newObject(number(0))}};
    Program.run(S, /*IsTaken=*/true, 2);
    ASSERT_TRUE(S);
    for (auto [Object, Value] : llvm::zip(Program.Objects, Program.Held))
      ASSERT_EQ(Program.Random.valueOf(Store.load(S, Object, IntType)), Value)
          << textOf(S);
  }
}

TEST_F(Memories, UnseenCodeCanWriteOnlyWhatHasEscaped) {
  const Term *Kept = newObject(number(1)), *Inner = newObject(number(2));
  Store.escape(S, newObject(Inner));
  Store.forgetOutside(S);
  EXPECT_EQ(certain(Kept), 1U);
  EXPECT_EQ(certain(Inner), std::nullopt);
  EXPECT_EQ(presumed(Inner), 2U);
  Store.presumptions().invalidateAll(S);
  EXPECT_EQ(presumed(Inner), std::nullopt);
  EXPECT_EQ(presumed(Kept), 1U);
}

TEST_F(Memories, OutsideAddressesMayAliasForAProof) {
  const Term *A = Terms.unknown(AddressType, Origin::Input),
             *B = Terms.unknown(AddressType, Origin::Input);
  Store.store(S, A, number(7));
  EXPECT_EQ(certain(A), 7U);
  Store.store(S, B, number(8));
  EXPECT_EQ(certain(A), std::nullopt);
  EXPECT_EQ(presumed(A), 7U);
}

TEST_F(Memories, AnEscapeOnOneArmCountsAfterTheMerge) {
  const Term *Object = newObject(number(5)),
             *If = Terms.unknown(BoolType, Origin::Input);
  State Then = Store.assume(S, If, true);
  Store.escape(Then, Object);
  S = Store.merge(Then, Store.assume(S, If, false));
  EXPECT_EQ(certain(Object), std::nullopt);
  EXPECT_EQ(presumed(Object), 5U);
}

TEST_F(Memories, ForgetsWhatAnyPathWrote) {
  const Term *Written = newObject(number(1)), *Other = newObject(number(2));
  State Tried = S;
  size_t Start = Store.log().size();
  Store.store(Tried, Written, number(3));
  S = Store.forgetWrites(S, Start);
  EXPECT_EQ(presumed(Written), std::nullopt);
  EXPECT_EQ(certain(Other), 2U);
}

TEST_F(Memories, PrintsAState) {
  const Term *Object = newObject(number(5));
  EXPECT_EQ(textOf(S), "#0 holds 5\n");
  Store.escape(S, Object);
  EXPECT_EQ(textOf(S), "#0 has escaped\n#0 presumably holds 5\n");
  EXPECT_EQ(textOf(Store.assume(S, Terms.boolean(false), true)),
            "unreachable\n");
}

static_assert(!std::is_convertible_v<
              decltype(std::declval<Presumptions>().load({}, nullptr, IntType)),
              const Term *>);
