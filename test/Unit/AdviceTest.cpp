//===- AdviceTest.cpp - Likelihood, grouping and words --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Advice/Grouping.h"
#include "launchcheck/Advice/Likelihood.h"
#include "launchcheck/Advice/Words.h"
#include <gtest/gtest.h>

using namespace launchcheck;

/// A remark on grid.y, on that line of one file.
static Advice longGrid(unsigned Line, uint64_t Failing = 65536,
                       InputInfo Input = {InputKind::Argument, "n"}) {
  Advice A;
  A.Shown.Id = Rule::UnboundedDim;
  A.Shown.Level = Severity::Remark;
  A.Call = A.Shown.Where = {"a.cu", Line, 3};
  A.Shown.Message = "fails at " + std::to_string(Failing);
  A.Shown.FailingInput = Failing;
  A.Axis = 1;
  A.Why.Inputs = {std::move(Input)};
  A.Why.Limit = 65535;
  A.Symbol = "k()";
  return A;
}

static Advice withSign(Advice A, Evidence::Signs Sign) {
  A.Why.set(Sign);
  return A;
}

static Advice withCause(Advice A, unsigned Line) {
  A.Cause = {{"a.cu", Line, 8}, "dim3 grid(1, n);"};
  return A;
}

TEST(Words, MatchWhole) {
  for (const char *Name :
       {"max_len", "GPUCount", "sm80", "p->sharedBytes", "devices"})
    EXPECT_TRUE(suggests(Name, Hint::Device)) << Name;
  for (const char *Name :
       {"small", "searches", "proposals", "success", "", "\xc3\xa9"})
    EXPECT_FALSE(suggests(Name, Hint::Device)) << Name;
}

TEST(Likelihood, FallsAsTheFailingInputGrows) {
  EXPECT_TRUE(isLikely(longGrid(1, 65536)));
  EXPECT_TRUE(isLikely(longGrid(1, 1 << 20)));
  EXPECT_FALSE(isLikely(longGrid(1, 1 << 28)));
  EXPECT_TRUE(isMoreLikely(longGrid(2, 65536), longGrid(1, 1 << 20)));
}

TEST(Likelihood, NeedsDataThatFitsAGpu) {
  Advice A = longGrid(1);
  A.Why.Items = uint64_t(1) << 40;
  EXPECT_FALSE(isLikely(A));
}

TEST(Likelihood, WeighsTheSource) {
  auto Empty = [](InputKind Kind) {
    Advice A = longGrid(1, 0, {Kind, "n"});
    A.Shown.Id = Rule::MaybeEmpty;
    return A;
  };
  EXPECT_TRUE(isLikely(Empty(InputKind::Computed)));
  EXPECT_FALSE(isLikely(Empty(InputKind::Argument)));
  EXPECT_FALSE(isLikely(Empty(InputKind::Dimension)));
}

TEST(Likelihood, TellsASettingFromASize) {
  Advice Block = longGrid(1, 1025);
  Block.Part = Operand::Block;
  Block.Why.set(Evidence::IsToldToKernel);
  EXPECT_TRUE(isLikely(Block));
  EXPECT_FALSE(isLikely(withSign(Block, Evidence::IsSetting)));
}

TEST(Likelihood, NamesOnlyOrder) {
  Advice Tokens = longGrid(2, 65536, {InputKind::Argument, "tokens"}),
         Heads = longGrid(1, 65536, {InputKind::Argument, "heads"});
  EXPECT_EQ(likelihood(Tokens), likelihood(Heads));
  EXPECT_TRUE(isMoreLikely(Tokens, Heads));
  EXPECT_TRUE(isLikely(withSign(longGrid(1, 1 << 28), Evidence::IsLowered)));
}

TEST(Likelihood, RisesWithAGuardElsewhere) {
  AdviceList List{{longGrid(1), longGrid(2, 65536, {InputKind::Argument, "m"})},
                  {{Rule::UnboundedDim, "n", {"a.cu", 9, 1}}}};
  corroborate(List, {});
  EXPECT_GT(likelihood(List.Items[0]), likelihood(List.Items[1]));
  ASSERT_EQ(List.Items[0].Shown.Notes.size(), 1U);
  EXPECT_EQ(List.Items[0].Shown.Notes[0].Where.Line, 9U);
}

TEST(Likelihood, PutsAGrowingSizeFirst) {
  auto After = [](std::initializer_list<uint32_t> Heights) {
    Profile Runs;
    for (uint32_t Height : Heights) {
      Launch L;
      L.Grid[1] = Height;
      Runs.addLaunch({"_Z1kv", 90, 32}, L, /*Refused=*/false, {});
    }
    AdviceList List{{longGrid(1, 1 << 28)}, {}};
    corroborate(List, Runs);
    return List.Items[0];
  };
  EXPECT_TRUE(isMoreLikely(After({100, 8000}), longGrid(2)));
  EXPECT_FALSE(isLikely(After({8000})));
  EXPECT_TRUE(isLikely(After({40000})));
}

TEST(Grouping, MovesTheWorstToTheSharedCause) {
  std::vector<Advice> Merged = groupByCause(
      {withCause(longGrid(5, 1 << 20), 2), withCause(longGrid(6), 2),
       withCause(longGrid(7, 1 << 21), 2)});
  ASSERT_EQ(Merged.size(), 1U);
  const Finding &F = Merged[0].Shown;
  EXPECT_EQ(F.Where.Line, 2U);
  EXPECT_EQ(F.FailingInput, 65536U);
  EXPECT_EQ(F.Launches.size(), 3U);
  EXPECT_EQ(F.Notes.front().Message, "3 launches use this grid");
}

TEST(Grouping, LeavesOneLaunchWhereItIs) {
  EXPECT_EQ(groupByCause({withCause(longGrid(5), 2)})[0].Shown.Where.Line, 5U);
}

TEST(Grouping, KeepsOtherCausesAndPartsApart) {
  Advice Block = withCause(longGrid(5), 2);
  Block.Part = Operand::Block;
  EXPECT_EQ(groupByCause(
                {withCause(longGrid(5), 2), withCause(longGrid(6), 3), Block})
                .size(),
            3U);
}

TEST(Grouping, ShowsASecondAxis) {
  Advice Y = longGrid(5), Z = longGrid(5, 1 << 20);
  Z.Axis = 2;
  EXPECT_EQ(groupByCause({Z, Y}).size(), 2U);
  Y.Shown.Level = Z.Shown.Level = Severity::Warning;
  std::vector<Advice> Merged = groupByCause({Z, Y});
  ASSERT_EQ(Merged.size(), 1U);
  EXPECT_EQ(Merged[0].Shown.Notes.back().Message, "also, " + Z.Shown.Message);
}

TEST(Grouping, PrefersAWarning) {
  Advice Enabled = longGrid(5, 1 << 28);
  Enabled.Shown.Level = Severity::Warning;
  EXPECT_EQ(groupByCause({longGrid(5), Enabled})[0].Shown.Level,
            Severity::Warning);
}

TEST(Grouping, AFaultSupersedesAdviceOnItsOwnPart) {
  EXPECT_TRUE(supersedes(Rule::GridDim, longGrid(1)));
  EXPECT_FALSE(supersedes(Rule::BlockDim, longGrid(1)));
}
