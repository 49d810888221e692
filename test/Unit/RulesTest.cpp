//===- RulesTest.cpp - Architectures, rules and twin shapes ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Rules/Check.h"
#include "launchcheck/Rules/KernelNames.h"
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

TEST(KernelNames, AFrameworksKernelIsNamedForItsUser) {
  for (auto [Whole, Title] : std::initializer_list<std::array<const char *, 2>>{
           {"void "
            "Kokkos::Impl::cuda_parallel_launch_constant_memory<Kokkos::Impl::"
            "ParallelReduce<Kokkos::Impl::CombinedFunctorReducer<md::Pair<"
            "Kokkos::Cuda>, Kokkos::Impl::Analysis<md::Pair<Kokkos::Cuda>, "
            "double>::Reducer, void>, Kokkos::RangePolicy<Kokkos::Cuda, "
            "Energy>, Kokkos::Cuda>, 128u, 1u>()",
            "Kokkos::parallel_reduce<RangePolicy, md::Pair<Kokkos::Cuda>, "
            "Energy>"},
           {"void RAJA::launch_global_fcn<(anonymous "
            "namespace)::Mesh::step<2>(int) "
            "const::{lambda(RAJA::LaunchContext)#2}>(int)",
            "RAJA::launch<lambda #2 in Mesh::step<2>>"},
           {"void amrex::launch_global<256, amrex::ParallelFor<256, main::$_0 "
            "const&, 3>(amrex::BoxND<3> const&)::{lambda()#1}>(int)",
            "amrex::ParallelFor<lambda in main>"},
           {"void "
            "cub::CUB_300001_SM_900::detail::for_each::static_kernel<cub::CUB_"
            "300001_SM_900::policy, long, thrust::wrapper<Saxpy, Point*> "
            ">(long)",
            "cub::for_each<Saxpy>"},
           {"void "
            "thrust::THRUST_200802_SM_900_NS::cuda_cub::core::_kernel_agent<"
            "thrust::cuda_cub::SetOpAgent<cuda::std::less<float> >, int>(int)",
            "thrust::SetOpAgent"},
           {"void "
            "cutlass::device_kernel<cutlass::gemm::kernel::GemmUniversal<cute::"
            "tuple<int> > >(int)",
            "cutlass::gemm::kernel::GemmUniversal"},
           {"void at::native::vectorized_elementwise_kernel<4, "
            "at::native::AUnaryFunctor<float, "
            "at::native::binary_internal::MulFunctor<float> >, "
            "std::array<char*, 2ul> >(int)",
            "at::native::vectorized_elementwise_kernel<MulFunctor<float>>"},
           {"void at::native::elementwise_kernel<128, "
            "at::native::gpu_kernel_impl<at::native::copy(int)::{lambda()#3}::"
            "operator()() "
            "const::{lambda(float)#1}>(int)::{lambda(int)#1}>(int)",
            "at::native::elementwise_kernel<lambda in copy>"}})
    EXPECT_EQ(kernelTitle(Whole), Title);
}

TEST(KernelNames, AnyOtherKernelKeepsItsName) {
  for (const char *Whole :
       {"", "::", "cub::", "<>", "fill", "void Kokkos::own<float>(int)",
        "void at::native::gather<16, long>(int)",
        "void own::launch_global<Body>()", "void amrex::launch_global<", "_Z",
        "_ZN", "_ZN99x", "own::fill[abi:v2](int)",
        "void own::each<std::sort[abi:v160006][abi:x]()::Less>(int)"})
    EXPECT_EQ(kernelTitle(Whole), shortenName(Whole));
}

TEST(KernelNames, ASymbolThatIsTooLongToDemangleIsOutlined) {
  std::string Rest = "I" + std::string(3000, 'i') + "EEEEvv";
  EXPECT_EQ(kernelTitle("_ZN7cutlass6KernelINS_4gemm6kernel4Gemm" + Rest),
            "cutlass::gemm::kernel::Gemm");
  EXPECT_EQ(kernelTitle("_ZN6Kokkos4Impl33cuda_parallel_launch_local_"
                        "memoryINS0_11ParallelFor" +
                        Rest),
            "Kokkos::parallel_for");
  EXPECT_EQ(kernelTitle("_ZN5amrex13launch_globalILi256EZNS_6launch" + Rest),
            "amrex::launch");
  EXPECT_EQ(kernelTitle("_ZN5flash7forward" + Rest), "flash::forward<...>");
}

TEST(Wording, AnAxisAboveTwoBillionMayBeRealOrNegative) {
  Wording W = describeFault({Rule::SizeOverflow, Operand::Grid, 1, 2500000000},
                            {}, {}, architecture(90), "k");
  EXPECT_EQ(W.Message, "grid.y is 2500000000, above the limit of 65535 on "
                       "sm_90, or -1794967296 as a signed number");
  EXPECT_EQ(W.Advice.find("if that is the real size"), 0U);
}

TEST(Wording, AdviceIsInTheFrameworksWords) {
  Launch L;
  L.DynamicShared = 49152;
  auto Advice = [&](Rule Broken, const char *Title) {
    return describeFault({Broken, Operand::Shared, -1, 49152, 49136}, L, {},
                         Device(), Title)
        .Advice;
  };
  EXPECT_EQ(
      Advice(Rule::SharedOptIn, "Kokkos::parallel_for<TeamPolicy, Sweep>"),
      "ask set_scratch_size for 16 fewer bytes at level 0, or use level 1");
  EXPECT_EQ(
      Advice(Rule::SharedMemory, "cutlass::gemm::kernel::Gemm"),
      "no opt-in raises this limit: use a smaller tile shape, or fewer stages");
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
