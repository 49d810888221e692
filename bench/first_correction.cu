//===- first_correction.cu - What a twin from PTX costs in time and memory ===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// It runs under launchcheck-run --mode=repair. An argument is the number of
// further launches, half of them corrected.
//
//===----------------------------------------------------------------------===//

#include "Timing.h"
#include <fstream>
#include <utility>

template <int N> __global__ void member(float *Values, int Rounds) {
  float V = Values[blockIdx.y];
  for (int I = 0; I < Rounds; ++I)
    V = sinf(V) + N;
  Values[blockIdx.y] = V;
}

__global__ void nothing() {}

template <int... Ns> static auto family(std::integer_sequence<int, Ns...>) {
  return std::vector<void (*)(float *, int)>{member<Ns>...};
}

static double residentMebibytes() {
  double Pages = 0;
  std::ifstream("/proc/self/statm") >> Pages >> Pages;
  return Pages / 256;
}

template <typename Function>
static void measure(const char *What, Function Do) {
  double Before = residentMebibytes(), Time = seconds(Do);
  std::printf("%-44s %.3f s, %+.1f MiB\n", What, Time,
              residentMebibytes() - Before);
}

int main(int Argc, char **Argv) {
  constexpr unsigned Rows = 70000;
  auto Kernels = family(std::make_integer_sequence<int, 1000>());
  float *Values;
  cudaMalloc(&Values, Rows * sizeof(float));
  for (auto Kernel : Kernels)
    Kernel<<<1, 1>>>(Values, 0);
  auto Correct = [&](int Index) {
    return [&, Index] { Kernels[Index]<<<dim3(1, Rows), 1>>>(Values, 1); };
  };
  measure("first correction among 1000 kernels", Correct(500));
  measure("first of another kernel", Correct(501));
  measure("second of that kernel", Correct(501));
  auto Repeat = [](long Count) {
    for (long I = 0; I < Count; ++I)
      nothing<<<1, dim3(1, 1, I % 2 ? 65 : 64)>>>();
  };
  Repeat(10000);
  if (Argc > 1)
    measure("further launches",
            [&] { Repeat(std::strtol(Argv[1], nullptr, 10)); });
}
