//===- RulesTest.cpp - Architectures, rules and twin shapes ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Rules/Check.h"
#include "launchcheck/Rules/TwinShape.h"
#include "launchcheck/Rules/Wording.h"
#include "gtest/gtest.h"
#include <random>

using namespace launchcheck;

static std::vector<Rule> broken(const Launch &L, const Kernel &K,
                                const Device &D) {
  std::vector<Rule> Rules;
  for (const Fault &F : checkLaunch(L, K, D))
    Rules.push_back(F.Id);
  return Rules;
}

TEST(Architectures, SpellingsAndSharedMemory) {
  for (auto [Name, KiB] : {std::pair("sm_50", 48U),
                           {"sm_70", 96},
                           {"75", 64},
                           {"compute_80", 163},
                           {"sm_89", 99},
                           {"sm_90a", 227},
                           {"sm_100f", 227},
                           {"sm_121a", 99}})
    EXPECT_EQ(parseArchitecture(Name).value_or(Device()).MaxSharedPerBlock,
              KiB * 1024)
        << Name;
  for (const char *Name : {"", "sm_", "sm_9", "gfx90a", "sm_90x", "sm_-90"})
    EXPECT_FALSE(parseArchitecture(Name)) << Name;
}

TEST(Architectures, AnUnknownOneGetsOnlyTheCommonLimits) {
  EXPECT_EQ(broken({{1, 70000, 1}, {1, 1, 1}, 1 << 20}, {}, architecture(990)),
            std::vector{Rule::GridDim});
}

TEST(Rules, AllFaultsComeRootCauseFirst) {
  EXPECT_EQ(broken({{0, 70000, 1}, {1024, 1, 1}}, {100}, architecture(90)),
            (std::vector{Rule::GridDim, Rule::Registers, Rule::EmptyLaunch}));
  EXPECT_EQ(broken({{1, 1, 1}, {UINT32_MAX, 1, 1}}, {100}, architecture(90)),
            std::vector{Rule::SizeOverflow});
  EXPECT_EQ(broken({{2, 1, 1}, {1, 1, 1}, 0, false, Extent{2, 1, 1}}, {},
                   architecture(80)),
            std::vector{Rule::Cluster});
}

TEST(Wording, LongNamesLoseTheirDeepestArguments) {
  EXPECT_EQ(shortenName(demangle("_Z4fillIfEvPT_")), "fill<float>");
  EXPECT_EQ(shortenName("operator()"), "operator()");
  EXPECT_EQ(shortenName("my_operator()"), "my_operator");
  EXPECT_EQ(demangle("f"), "f");
  EXPECT_EQ(
      shortenName("void run<Outer<" + std::string(200, 'x') + ">, 4>(int)"),
      "run<Outer<...>, 4>");
}

TEST(TwinShape, DivisorsAreExact) {
  std::mt19937_64 Chance(testing::UnitTest::GetInstance()->random_seed());
  for (int Round = 0; Round < 200000; ++Round) {
    Divisor D = makeDivisor(1 + (Chance() >> (33 + Chance() % 31)));
    uint64_t Multiple = (Chance() >> (1 + Chance() % 40)) / D.Value * D.Value;
    for (uint64_t N : {Multiple, Multiple - (Multiple > 0), uint64_t(INT64_MAX),
                       uint64_t(INT32_MAX)}) {
      ASSERT_EQ(uint64_t(__uint128_t(2 * N) * D.Multiplier >> 64) >> D.Shift,
                N / D.Value)
          << N << " / " << D.Value;
      if (N <= INT32_MAX) {
        ASSERT_EQ(2 * N * D.NarrowMultiplier >> 32 >> D.Shift, N / D.Value)
            << N << " / " << D.Value;
      }
    }
  }
}

TEST(TwinShape, AGridBeyondTheHardwareHasNone) {
  EXPECT_FALSE(
      planTwinShape({{INT32_MAX, INT32_MAX, 3}, {1, 1, 1}}, 1024, Device()));
  EXPECT_TRUE(
      planTwinShape({{INT32_MAX, INT32_MAX, 1}, {1, 1, 1}}, 1024, Device()));
}

TEST(TwinShape, KeepsTheLayoutThatOlderTwinsRead) {
  EXPECT_EQ(offsetof(TwinParameter, Wide), 20U);
  EXPECT_EQ(offsetof(TwinParameter, Parts), 24U);
  EXPECT_EQ(offsetof(TwinParameter, BlockY), 120U);
  EXPECT_EQ(offsetof(TwinParameter, Quick), 144U);
}
