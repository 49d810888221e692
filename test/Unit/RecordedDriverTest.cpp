//===- RecordedDriverTest.cpp - Against a real driver ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// verdicts.csv holds the answers of driver 580 on an NVIDIA H200.
//
//===----------------------------------------------------------------------===//

#include "../StandIn/Verdict.h"
#include "launchcheck/Rules/Check.h"
#include "launchcheck/Rules/Text.h"
#include "gtest/gtest.h"
#include <fstream>

using namespace launchcheck;

namespace {
struct Row {
  std::string Text, Result;
  Kernel K;
  uint32_t MaxThreads;
  Launch L;
};
} // namespace

static std::vector<Row> readRows() {
  std::ifstream File(INPUTS "/verdicts.csv");
  std::vector<Row> Rows;
  std::string Line;
  for (std::getline(File, Line); std::getline(File, Line);) {
    std::vector<std::string_view> Cells = splitList(Line, ',');
    auto Number = [&](int Column) {
      return std::stoull(std::string(Cells.at(Column)));
    };
    auto Axes = [&](int Column) {
      return Extent{uint32_t(Number(Column)), uint32_t(Number(Column + 1)),
                    uint32_t(Number(Column + 2))};
    };
    Row R{Line,
          std::string(Cells.back()),
          {uint32_t(Number(1)), Number(2), {}, Number(6), {}, bool(Number(7))},
          uint32_t(Number(5)),
          {Axes(8), Axes(11), Number(14), bool(Number(15))}};
    if (Number(3))
      R.K.LaunchBound = Number(3);
    if (Number(4))
      R.K.RequiredCluster = Extent{uint32_t(Number(4)), 1, 1};
    if (Number(16))
      R.L.Cluster = Axes(16);
    Rows.push_back(R);
  }
  return Rows;
}

TEST(Verdicts, RulesFindExactlyWhatTheDriverRefused) {
  Device H200 = architecture(90);
  H200.Multiprocessors = 132;
  const std::map<std::string, Rule> Causes{
      {"cudaErrorLaunchOutOfResources", Rule::Registers},
      {"cudaErrorCooperativeLaunchTooLarge", Rule::Cooperative},
      {"cudaErrorInvalidClusterSize", Rule::Cluster}};
  std::vector<Row> Rows = readRows();
  unsigned Cut = 0;
  for (const Row &R : Rows) {
    SCOPED_TRACE(R.Text);
    std::vector<Fault> Faults = checkLaunch(R.L, R.K, H200);
    EXPECT_EQ(largestBlock(R.K, H200), R.MaxThreads);
    if (R.Result == "cudaSuccess" && R.L.DynamicShared <= UINT32_MAX) {
      EXPECT_TRUE(Faults.empty());
      continue;
    }
    ASSERT_FALSE(Faults.empty());
    if (R.Result == "cudaSuccess") {
      EXPECT_EQ(Faults[0].Id, Rule::SizeOverflow);
      ++Cut;
    } else if (Causes.count(R.Result)) {
      EXPECT_EQ(Faults[0].Id, Causes.at(R.Result));
    }
  }
  EXPECT_EQ(Rows.size(), 2024U);
  EXPECT_EQ(Cut, 24U);
}

TEST(Verdicts, StandInAgrees) {
  const std::map<CUresult, std::string> Names{
      {CUDA_SUCCESS, "cudaSuccess"},
      {CUDA_ERROR_INVALID_VALUE, "cudaErrorInvalidValue"},
      {CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, "cudaErrorLaunchOutOfResources"},
      {CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE,
       "cudaErrorCooperativeLaunchTooLarge"},
      {CUDA_ERROR_INVALID_CLUSTER_SIZE, "cudaErrorInvalidClusterSize"}};
  std::vector<Row> Rows = readRows();
  ASSERT_FALSE(Rows.empty());
  for (const auto &[Text, Result, K, MaxThreads, L] : Rows) {
    standin::Function F{K.Registers,
                        unsigned(K.StaticShared),
                        K.LaunchBound.value_or(0),
                        K.RequiredCluster.value_or(Extent{})[0],
                        unsigned(*K.SharedAllowance),
                        K.AllowsNonPortableCluster};
    CUlaunchAttribute Attribute{L.Cooperative
                                    ? CU_LAUNCH_ATTRIBUTE_COOPERATIVE
                                    : CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
    if (L.Cluster)
      Attribute.value.clusterDim = {(*L.Cluster)[0], (*L.Cluster)[1],
                                    (*L.Cluster)[2]};
    CUlaunchConfig Config{L.Grid[0],
                          L.Grid[1],
                          L.Grid[2],
                          L.Block[0],
                          L.Block[1],
                          L.Block[2],
                          unsigned(L.DynamicShared),
                          nullptr,
                          &Attribute,
                          L.Cooperative || L.Cluster};
    EXPECT_EQ(Names.at(standin::verdict(F, Config)), Result) << Text;
    EXPECT_EQ(F.maxThreads(), MaxThreads) << Text;
  }
}
