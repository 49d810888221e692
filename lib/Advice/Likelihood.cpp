//===- Likelihood.cpp - Which advice is worth reading ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Advice/Likelihood.h"
#include "launchcheck/Advice/Words.h"
#include "launchcheck/Rules/Device.h"
#include <algorithm>

using namespace launchcheck;

static constexpr int Likely = 3;
/// At four bytes each, they take more than a GPU's 128 GiB.
static constexpr uint64_t MostItemsOnGpu = uint64_t(1) << 35;

static InputKind sourceOf(const Evidence &Why) {
  InputKind Best = InputKind::NoSize;
  for (const InputInfo &Input : Why.Inputs)
    Best = std::max(Best, Input.Kind);
  return Best;
}

/// Data grows by itself, and a model's dimensions do not.
static int pointsForLongAxis(const Advice &A) {
  uint64_t Failing = A.Shown.FailingInput.value_or(0);
  int Points = Failing <= 1 << 17   ? 4
               : Failing <= 1 << 22 ? 3
               : Failing <= 1 << 25 ? 1
                                    : -1;
  InputKind Source = sourceOf(A.Why);
  return Points + (A.Why.Factors > 1) + (Source >= InputKind::Count) -
         (Source == InputKind::Dimension);
}

/// The limits of a block and of its shared memory are low, so the question is
/// whether the input is a size of the problem at all.
static int pointsForBlock(const Advice &A) {
  if (A.Why.has(Evidence::IsSetting))
    return 0;
  // Whoever opted in has thought about the limit.
  bool IsSize = A.Part == Operand::Shared
                    ? A.Why.Limit <= Device().DefaultSharedPerBlock
                    : A.Why.has(Evidence::IsToldToKernel) ||
                          sourceOf(A.Why) >= InputKind::Dimension;
  return (A.Shown.FailingInput <= 1 << 16 ? 2 : 0) + IsSize;
}

/// A count that comes from the data is often 0, and a model's dimension never.
static int pointsForEmpty(const Advice &A) {
  InputKind Source = sourceOf(A.Why);
  if (Source == InputKind::Computed)
    return 4;
  if (Source == InputKind::Count)
    return 3;
  bool LosesWork = A.Why.has(Evidence::RoundsToZero) &&
                   A.Part == Operand::Grid && !A.Why.has(Evidence::IsSetting);
  return (Source != InputKind::Dimension) + (LosesWork ? 2 : 0);
}

/// Its items are bytes. Whoever counts in 64 bits expects large data.
static int pointsForOffset(const Advice &A) {
  constexpr uint64_t CommonGpu = uint64_t(20) << 30;
  return (A.Why.Items <= CommonGpu ? 2 : 0) + A.Why.has(Evidence::IsWide);
}

static int pointsForRule(const Advice &A) {
  switch (A.Shown.Id) {
  case Rule::UnboundedDim:
    return A.Part == Operand::Grid ? pointsForLongAxis(A) : pointsForBlock(A);
  case Rule::MaybeEmpty:
    return pointsForEmpty(A);
  case Rule::ShortLaunch:
    return Likely;
  case Rule::SharedOverrun:
    return A.Why.has(Evidence::IsSetting) ? 1 : Likely;
  case Rule::IndexOverflow:
    return pointsForOffset(A);
  default:
    return 0;
  }
}

int launchcheck::likelihood(const Advice &A) {
  constexpr std::pair<Evidence::Signs, int> Weights[] = {
      {Evidence::IsApproached, 20},      {Evidence::IsDeclared, 5},
      {Evidence::IsBoundedTooHigh, 1},   {Evidence::IsGuardedElsewhere, 1},
      {Evidence::IsGuardedNearby, 1},    {Evidence::MayBeGuarded, -3},
      {Evidence::IsBoundedByCallers, -3}};
  int Points = pointsForRule(A);
  for (auto [Sign, Weight] : Weights)
    Points += A.Why.has(Sign) ? Weight : 0;
  if (!A.Why.Inputs.empty() && !isData(sourceOf(A.Why)))
    Points -= 1 + (sourceOf(A.Why) == InputKind::Shape);
  return Points - (A.Why.Items > MostItemsOnGpu ? 3 : 0);
}

bool launchcheck::isLikely(const Advice &A) {
  return A.Why.has(Evidence::IsLowered) || likelihood(A) >= Likely;
}

static int pointsForNames(const Evidence &Why) {
  auto Any = [&](Hint Kind) {
    return std::any_of(
        Why.Inputs.begin(), Why.Inputs.end(),
        [&](const InputInfo &Input) { return suggests(Input.Name, Kind); });
  };
  return Any(Hint::Count) ? 1 : Any(Hint::Setting) ? -2 : -Any(Hint::Dimension);
}

bool launchcheck::isMoreLikely(const Advice &A, const Advice &B) {
  auto Rank = [](const Advice &Each) {
    const Finding &F = Each.Shown;
    return std::tuple(-likelihood(Each), -pointsForNames(Each.Why), F.Id,
                      F.FailingInput, Each.Depth, F.Where.key(),
                      std::string_view(F.Message), std::string_view(F.Kernel));
  };
  return Rank(A) < Rank(B);
}
