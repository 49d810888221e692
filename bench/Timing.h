//===- Timing.h - Comparing two ways in one run ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_BENCH_TIMING_H
#define LAUNCHCHECK_BENCH_TIMING_H

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

/// The time that \p Work takes, with the GPU idle before and after it.
template <typename Function> double seconds(Function Work) {
  cudaDeviceSynchronize();
  auto Start = std::chrono::steady_clock::now();
  Work();
  if (cudaDeviceSynchronize() || cudaGetLastError()) {
    std::puts("a launch failed");
    std::exit(1);
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - Start)
      .count();
}

inline double median(std::vector<double> Values) {
  std::sort(Values.begin(), Values.end());
  return Values[Values.size() / 2];
}

struct Comparison {
  double Ratio, Baseline;
};

/// The medians over rounds that alternate which goes first.
template <typename A, typename B>
Comparison measure(int Rounds, A Baseline, B Ours) {
  std::vector<double> Ratios, Times;
  for (int Round = -1; Round < Rounds; ++Round) {
    double First = Round % 2 ? seconds(Baseline) : seconds(Ours);
    double Second = Round % 2 ? seconds(Ours) : seconds(Baseline);
    Times.push_back(Round % 2 ? First : Second);
    Ratios.push_back(Round % 2 ? Second / First : First / Second);
  }
  return {median(Ratios), median(Times)};
}

template <typename A, typename B>
void compare(const char *What, int Rounds, A Baseline, B Ours) {
  Comparison Result = measure(Rounds, Baseline, Ours);
  std::printf("%-44s %.3f  (baseline %.3f ms)\n", What, Result.Ratio,
              Result.Baseline * 1e3);
}

#endif // LAUNCHCHECK_BENCH_TIMING_H
