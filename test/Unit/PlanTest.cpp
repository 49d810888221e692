//===- PlanTest.cpp - Choosing a correction, with no driver ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Repair/Plan.h"
#include "gtest/gtest.h"
#include <random>

using namespace launchcheck;

namespace {
struct ListedTwins : TwinSource {
  std::optional<Facts> find(TwinKind Kind) override {
    ++Questions;
    if (!Largest.count(Kind))
      return std::nullopt;
    Facts Twin;
    Twin.MaxThreads = Largest[Kind];
    return Twin;
  }
  bool canSplit() override { return Splits; }
  bool waits(const Facts &) override { return false; }
  bool asserts(const Facts &) override { return false; }
  std::string whyMissing() override { return ""; }

  std::map<TwinKind, uint32_t> Largest = {{TwinKind::Plain, 1024}};
  bool Splits = false;
  unsigned Questions = 0;
};

struct Planner : testing::Test {
  Planner() {
    Target.Multiprocessors = 100;
    F.Target = &Target;
    F.MaxThreads = Target.MaxThreadsPerBlock;
    F.Resources.SharedAllowance = Target.DefaultSharedPerBlock;
  }

  Correction plan(Extent Grid, Extent Block, uint64_t Shared = 0) {
    R.Shape.Grid = Grid;
    R.Shape.Block = Block;
    R.Shape.DynamicShared = Shared;
    return planCorrection(R, F, checkLaunch(R.Shape, F.Resources, Target),
                          Twins, Failed);
  }

  Device Target = architecture(90);
  Request R;
  Facts F;
  ListedTwins Twins;
  Setbacks Failed;
};
} // namespace

static constexpr Extent One = {1, 1, 1}, Tall = {2, 240000, 1};

static std::string summary(const Correction &C) {
  if (const auto *No = std::get_if<Refusal>(&C))
    return No->Reason ? No->Reason : "missing";
  if (const auto *Raise = std::get_if<RaiseAllowance>(&C))
    return "allow " + std::to_string(Raise->Bytes);
  const auto &Twin = std::get<TwinLaunch>(C);
  constexpr const char *Kinds[] = {"plain ", "fitted ", "capped "};
  return Kinds[int(Twin.Kind)] + formatExtent(Twin.Shape.Grid) +
         formatExtent(Twin.Shape.Block);
}

TEST_F(Planner, ReshapesWithThePlainTwin) {
  EXPECT_EQ(summary(plan(Tall, {16, 1, 1})), "plain (480000, 1, 1)(16, 1, 1)");
  EXPECT_EQ(summary(plan(One, {1, 1, 128})), "plain (1, 1, 1)(128, 1, 1)");
  Twins.Largest.clear();
  EXPECT_EQ(summary(plan(Tall, One)), "missing");
}

TEST_F(Planner, SplitsOnlyThreadsThatNeverMeet) {
  EXPECT_EQ(summary(plan(One, {2048, 1, 1})), "missing");
  Twins.Splits = true;
  EXPECT_EQ(summary(plan(One, {2048, 1, 1})), "plain (2, 1, 1)(1024, 1, 1)");
}

TEST_F(Planner, TriesEachTwinOnceAndKeepsTheFirstReason) {
  F.Resources.Registers = 200;
  Twins.Largest = {{TwinKind::Plain, 256},
                   {TwinKind::Fitted, 512},
                   {TwinKind::Capped, 1024}};
  EXPECT_EQ(summary(plan(One, {1024, 1, 1})), "capped (1, 1, 1)(1024, 1, 1)");
  EXPECT_EQ(summary(plan(One, {512, 1, 1})), "fitted (1, 1, 1)(512, 1, 1)");
  Failed[TwinKind::Fitted] = {"first"};
  EXPECT_EQ(summary(plan(One, {512, 1, 1})), "capped (1, 1, 1)(512, 1, 1)");
  Failed[TwinKind::Capped] = {"second"};
  EXPECT_EQ(summary(plan(One, {512, 1, 1})), "first");
  Twins.Splits = true;
  EXPECT_EQ(summary(plan(One, {512, 1, 1})), "plain (2, 1, 1)(256, 1, 1)");
  Failed[TwinKind::Plain] = {"third"};
  EXPECT_EQ(summary(plan(One, {512, 1, 1})), "third");
}

TEST_F(Planner, LooksForNoTwinWhereNoneCanHelp) {
  EXPECT_EQ(summary(plan(One, One, 60000)), "allow 60000");
  EXPECT_EQ(summary(plan(Tall, One, 1 << 20)),
            "no other launch has the same meaning");
  EXPECT_EQ(summary(plan({~0U, 1, 1}, One)),
            "the size that was meant is not known");
  EXPECT_EQ(summary(plan({0, 1, 1}, One)), "empty=skip would skip it");
  EXPECT_EQ(summary(plan(Tall, {0, 1, 1})),
            "an empty launch has no work to redo");
  R.NoTwinBecause = BuiltAsNode;
  EXPECT_EQ(summary(plan(Tall, One)), BuiltAsNode);
  CUlaunchAttribute Future{CUlaunchAttributeID(15)};
  R.setAttributes(&Future, 1);
  EXPECT_EQ(summary(plan(Tall, One)),
            "it has a launch attribute that may depend on its shape");
  R.Shape.Cluster = One;
  EXPECT_EQ(summary(plan(Tall, One)), "a cluster launch cannot change shape");
  R.Shape.Cluster.reset();
  R.Shape.Cooperative = true;
  EXPECT_EQ(summary(plan(One, {1, 1, 128})),
            "a cooperative launch cannot change shape");
  EXPECT_EQ(Twins.Questions, 0U);
}

TEST_F(Planner, EveryPlanIsLegalAndCoversTheLaunch) {
  std::mt19937 Random(Target.Capability);
  auto Size = [&](unsigned Bits) {
    return uint32_t(1 + Random() % (1U << Random() % Bits));
  };
  unsigned Planned = 0;
  for (int Count = 0; Count < 20000; ++Count) {
    Twins.Largest = {{TwinKind::Plain, 32 * Size(6)},
                     {TwinKind::Capped, 32 * Size(6)}};
    Twins.Splits = Random() % 2;
    Correction C = plan({Size(31), 65535 + Size(20), Size(20)},
                        {Size(10), Size(6), Size(8)});
    const auto *Twin = std::get_if<TwinLaunch>(&C);
    if (!Twin)
      continue;
    ++Planned;
    const auto &[Grid, Block, Parameter] = Twin->Shape;
    uint64_t Parts = Parameter.Parts.Value;
    ASSERT_TRUE(
        checkLaunch({Grid, Block}, {0, 0, Twin->Twin.MaxThreads}, Target)
            .empty())
        << summary(C);
    ASSERT_TRUE(Parts == 1 || (Twins.Splits && Twin->Kind == TwinKind::Plain));
    ASSERT_GE(volume(Block) * Parts, volume(R.Shape.Block));
    ASSERT_GE(volume(Grid), volume(R.Shape.Grid) * Parts);
  }
  EXPECT_GT(Planned, 5000U);
}

TEST_F(Planner, ForcesEachKindOfTwin) {
  R.Shape = {{10, 10, 10}, {64, 1, 1}};
  auto Force = [&](ForcedTwin Shape) {
    return summary(planForcedTwin(R, F, Shape, Twins));
  };
  EXPECT_EQ(Force(ForcedTwin::Flatten), "plain (1000, 1, 1)(64, 1, 1)");
  EXPECT_EQ(Force(ForcedTwin::Fold), "plain (11, 11, 9)(64, 1, 1)");
  EXPECT_EQ(Force(ForcedTwin::Cap), "the kernel has no capped twin");
  EXPECT_EQ(Force(ForcedTwin::Split), "missing");
  Twins.Splits = true;
  EXPECT_EQ(Force(ForcedTwin::Split), "plain (2000, 1, 1)(32, 1, 1)");
}

TEST_F(Planner, BlocksThatMayWaitKeepTheirResidency) {
  auto Keeps = [&](uint32_t Blocks, uint32_t OfKernel, uint32_t OfTwin) {
    return keepsResidency({{Blocks, 1, 1}, {512, 1, 1}}, F, OfKernel, OfTwin,
                          Target.Multiprocessors);
  };
  EXPECT_FALSE(Keeps(201, 4, 2));
  EXPECT_TRUE(Keeps(200, 4, 2));
  EXPECT_TRUE(Keeps(9999, 2, 2));
  EXPECT_FALSE(Keeps(9999, 0, 2));
  EXPECT_TRUE(Keeps(9999, 0, 4));
}
