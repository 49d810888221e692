//===- Budget.h - How much work a run may do ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_BUDGET_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_BUDGET_H

#include "llvm/Support/SaveAndRestore.h"
#include <cstdint>

namespace launchcheck {

/// docs/analysis.md states these.
namespace budget {
inline constexpr uint64_t StepsPerRun = 50000;
/// Added for each node of the function's own body, so that time stays linear.
inline constexpr uint64_t StepsPerNode = 40;
inline constexpr uint64_t StepsPerHelper = 3000;
inline constexpr uint64_t StepsPerKernel = 10000;
inline constexpr uint64_t StepsForKeptLambdas = 200000;
inline constexpr uint64_t SweepsPerStep = 16;
inline constexpr unsigned CallDepth = 32;
inline constexpr unsigned Nesting = 600;
inline constexpr unsigned Iterations = 256;
/// Of a loop whose condition is not known.
inline constexpr unsigned UncertainIterations = 12;
/// Of one that multiplies or divides a value, for findings only.
inline constexpr unsigned ScalingIterations = 32;
inline constexpr unsigned WideningRounds = 10;
inline constexpr unsigned ArrayElements = 64;
inline constexpr unsigned KeptLambdas = 64;
/// Of one std::function or the like, where the library's part is not followed.
inline constexpr unsigned CallsPerHolder = 4;
} // namespace budget

/// What a run has used.
struct Budget {
  uint64_t Steps = 0;
  uint64_t StepLimit = budget::StepsPerRun;
  unsigned Nesting = 0;
  /// The run has given up, for its cost or on code that it does not model.
  bool Exhausted = false;

  /// Counts one level of the engine's own recursion, while the result lives.
  [[nodiscard]] llvm::SaveAndRestore<unsigned> nest() {
    return {Nesting, Nesting + 1};
  }
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_BUDGET_H
