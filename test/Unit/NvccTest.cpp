//===- NvccTest.cpp - Translating compile commands ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Nvcc/Command.h"
#include "launchcheck/Nvcc/Ptxas.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

using namespace launchcheck;

static Command translate(std::string_view Line,
                         const std::string &File = "a.cu") {
  std::vector<std::string_view> Words = splitList(Line, ' ');
  Command Out;
  EXPECT_EQ(
      translateCommand(std::vector<std::string>(Words.begin(), Words.end()),
                       "/project", File, "/compat", Out),
      std::nullopt)
      << Line;
  return Out;
}

static std::string targets(const std::string &Flags) {
  std::string Names;
  for (const Device &D : translate("nvcc -c a.cu " + Flags).Targets)
    Names += concat(D.Capability, ' ');
  return std::string(trim(Names));
}

static std::string flags(std::string_view Line) {
  return llvm::join(translate(Line).Flags, " ");
}

TEST(Nvcc, EverySpellingOfATarget) {
  EXPECT_EQ(targets("-arch=sm_100f"), "100");
  EXPECT_EQ(targets("-arch sm_90a"), "90");
  EXPECT_EQ(targets("--gpu-architecture=compute_80 --gpu-code=sm_86,sm_89"),
            "86 89");
  EXPECT_EQ(targets("-gencode arch=compute_80,code=sm_80 "
                    "-gencode=arch=compute_90,code=\"sm_90,compute_90\""),
            "80 90");
  EXPECT_EQ(targets("--generate-code=arch=compute_75,code=[compute_75,sm_86] "
                    "-arch=sm_120"),
            "75 86 120");
  EXPECT_EQ(targets("-gencode code=lto_90,arch=compute_80"), "90");
  EXPECT_EQ(targets("-arch=native"), "");
  EXPECT_TRUE(contains(targets("-arch=all"), "80 86 87"));
  EXPECT_TRUE(contains(targets("-arch=all-major"), "80 90 100"));
}

TEST(Nvcc, FlagsThatChangeTheParseAreKept) {
  EXPECT_TRUE(startsWith(
      flags("ccache nvcc -I a,b -isystem=c -DX=1,Y -D Z(a,b)=a --pre-include "
            "d.h -std c++20 -Xcompiler -fopenmp,-Wall,-DH -rdc=true"),
      "-I a -I b -isystem c -D X=1 -D Y -D Z(a,b)=a -include d.h -std=c++20 "
      "-fopenmp -DH -fgpu-rdc"));
}

TEST(Nvcc, OtherFlagsAreDropped) {
  EXPECT_TRUE(startsWith(
      flags("nvcc --never-heard-of 3 -maxrregcount=64 -Xptxas -O3 -ccbin g++ "
            "-Werror all-warnings -MD -MF a.d -o a.o -c a.cu"),
      "--cuda-path="));
}

TEST(Nvcc, Language) {
  EXPECT_TRUE(translate("nvcc -x cu -c a.cpp", "a.cpp").IsCuda);
  EXPECT_FALSE(translate("nvcc -c a.cpp", "a.cpp").IsCuda);
  EXPECT_TRUE(translate("/kokkos/nvcc_wrapper -c a.cpp", "a.cpp").IsCuda);
  EXPECT_TRUE(translate("kokkos_launch_compiler nvcc_wrapper g++ g++ "
                        "-DKOKKOS_DEPENDENCE -c a.cpp",
                        "a.cpp")
                  .IsCuda);
  EXPECT_FALSE(
      translate("kokkos_launch_compiler nvcc_wrapper g++ g++ -c a.cpp", "a.cpp")
          .IsCuda);
}

TEST(Ptxas, Counts) {
  Profile Counts;
  parsePtxasLog(
      "ptxas info : Compiling entry function '_Z1kv' for 'sm_90a'\nptxas info "
      ": Function properties for _Z1kv\n"
      "ptxas info : Used 206 registers, used 1 barriers, 1536 bytes smem\n",
      Counts);
  ASSERT_EQ(Counts.kernels().size(), 1U);
  const KernelProfile &K = Counts.kernels().begin()->second;
  EXPECT_EQ(K.Symbol, "_Z1kv");
  EXPECT_EQ(K.Capability, 90U);
  EXPECT_EQ(K.Registers, 206U);
}
