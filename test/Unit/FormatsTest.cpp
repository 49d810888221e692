//===- FormatsTest.cpp - The files that we write --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Formats/Results.h"
#include "launchcheck/Rules/Text.h"
#include "gtest/gtest.h"

using namespace launchcheck;

TEST(Results, UsersTextStaysText) {
  Results Written, Read;
  Finding &F = Written.Findings.emplace_back();
  F.Where = {"/a b/\"c\".cu", 3, 4};
  F.Message = "back\\slash\n{0} \xE2\x82\xAC";
  F.SourceLine = "Latin-1: \xE9";
  ASSERT_EQ(Read.parse(Written.toJSON(), "file"), std::nullopt);
  EXPECT_EQ(Read.Findings.at(0).Message, F.Message);
  EXPECT_EQ(Read.Findings.at(0).Where.key(), F.Where.key());
  EXPECT_TRUE(contains(Written.toSARIF("/"), "a%20b/%22c%22.cu"));
}

TEST(Profile, ManySizesTakeBoundedSpaceAndKeepThePeak) {
  Profile Written, Read;
  for (uint32_t Rows = 1; Rows <= 1000; ++Rows)
    Written.addLaunch({"k", 90, 32}, {{1, Rows, 1}, {32, 1, 1}},
                      Rows % 10 == 0);
  for (int Copy = 0; Copy < 2; ++Copy)
    ASSERT_EQ(Read.parse(Written.toJSON(), "file"), std::nullopt);
  const KernelProfile &K = Read.kernels().begin()->second;
  EXPECT_EQ(K.Configurations.size(), KernelProfile::MaxConfigurations);
  EXPECT_EQ(std::tuple(K.Launches, K.Refused, K.Largest.Grid[1]),
            std::tuple(2000U, 200U, 1000U));
}

TEST(Profile, BadInputNamesTheFileAndTheCause) {
  for (auto [Text, Cause] :
       {std::pair("{", "parse"),
        {R"({"format": "other", "version": 1})", "launchcheck-profile"},
        {R"({"format": "launchcheck-profile", "version": 2})", "version"},
        {R"({"format": "launchcheck-profile", "version": 1})", "kernels"}}) {
    std::string Message = Profile().parse(Text, "counts.json").value_or("");
    EXPECT_TRUE(contains(Message, "counts.json") && contains(Message, Cause))
        << Message;
  }
}
