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

TEST(Nvcc, TheObjectAndItsCap) {
  EXPECT_EQ(translate("nvcc -c a.cu").Object.Path, "a.o");
  EXPECT_EQ(translate("nvcc -c a.cu -o b.o -MF b.d").Object.Path, "b.o");
  EXPECT_EQ(translate("nvcc --output-file=c.o -c a.cu").Object.Path, "c.o");
  EXPECT_EQ(translate("nvcc -c a.cu").Object.RegisterCap, 255U);
  for (const char *Line :
       {"nvcc -maxrregcount=64", "nvcc --maxrregcount 64",
        "nvcc -Xptxas=-v,-maxrregcount,64",
        "clang++ -Xcuda-ptxas -maxrregcount=64",
        "NVCC_APPEND_FLAGS=-maxrregcount=64 nvcc -maxrregcount=32"})
    EXPECT_EQ(translate(Line).Object.RegisterCap, 64U) << Line;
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

TEST(Nvcc, PtxAloneStandsForLaterDevices) {
  EXPECT_EQ(targets("-arch=compute_90"), "90 100 103 110 120 121");
  EXPECT_EQ(targets("-arch=sm_80 -gencode arch=compute_110,code=compute_110"),
            "110 80 120 121");
  EXPECT_EQ(targets("-arch=compute_100f"), "100 103");
  EXPECT_EQ(targets("-arch=compute_90a"), "90");
  EXPECT_EQ(targets("-gencode arch=compute_90,code=sm_90 "
                    "-gencode arch=compute_90,code=compute_90"),
            "90");
}

TEST(Nvcc, ADeviceRunsTheImageThatTheDriverWouldChoose) {
  Command C = translate("nvcc -c a.cu -gencode arch=compute_75,code=compute_75 "
                        "-gencode arch=compute_80,code=sm_86 -arch=sm_100a");
  auto Source = [&](unsigned Capability) {
    const Image *I = imageFor(architecture(Capability), C.Images);
    return I ? I->Source : 0;
  };
  EXPECT_EQ(Source(70), 0U);
  EXPECT_EQ(Source(80), 75U);
  EXPECT_EQ(Source(89), 80U);
  EXPECT_EQ(Source(90), 75U);
  EXPECT_EQ(Source(120), 100U);
}

TEST(Nvcc, EverySpellingOfTheOptimizationLevel) {
  for (const char *Level : {"-O3", "-O 3", "-O=3", "--optimize 3",
                            "-Xcompiler -O3", "-O3 -Ofc=max -Xcicc -O1"})
    EXPECT_TRUE(startsWith(flags(concat("nvcc ", Level)), "-O3 --")) << Level;
  EXPECT_TRUE(startsWith(flags("nvcc -O2 -Xcompiler -O0"), "-O0 -O2"));
}

TEST(Nvcc, LimitsAreOnlyRaised) {
  for (const char *Depth : {"-ftemplate-depth 2000", "--ftemplate-depth=2000",
                            "-Xcompiler -ftemplate-depth-2000"})
    EXPECT_TRUE(
        startsWith(flags(concat("nvcc ", Depth)), "-ftemplate-depth=2000"));
  EXPECT_FALSE(contains(flags("nvcc -ftemplate-depth 20"), "depth"));
}

TEST(Nvcc, FlagsFromTheEnvironmentSurroundTheCommand) {
  const char *Line =
      "env NVCC_PREPEND_FLAGS=-DA NVCC_APPEND_FLAGS=-DC=\"c\" nvcc -DB";
  EXPECT_TRUE(startsWith(flags(Line), "-D A -D B -D C=\"c\""));
  EXPECT_EQ(llvm::join(translate(Line).Own, " "), "nvcc -DA -DB -DC=\"c\"");
}

TEST(Nvcc, FlagsThatChangeTheParseAreKept) {
  EXPECT_TRUE(startsWith(
      flags("ccache nvcc -I a,b -isystem=c -DX=1,Y -D Z(a,b)=a --pre-include "
            "d.h -std c++20 -Xcompiler -fopenmp,-Wall,-DH -rdc=true"),
      "-I a -I b -isystem c -D X=1 -D Y -D Z(a,b)=a -include "
      "/compat/nvcc_dialect.h -include d.h -std=c++20 "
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
