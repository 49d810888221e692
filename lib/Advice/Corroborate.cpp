//===- Corroborate.cpp - Evidence from other launches and from runs -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Advice/Likelihood.h"
#include "launchcheck/Rules/Text.h"
#include <set>

using namespace launchcheck;

/// The advice's size in the launch.
static uint64_t sizeIn(const Peaks &Sizes, const Advice &A) {
  if (A.Part == Operand::Shared)
    return Sizes.DynamicShared;
  if (A.Axis < 0)
    return Sizes.Threads;
  return (A.Part == Operand::Grid ? Sizes.Grid : Sizes.Block)[A.Axis];
}

static bool isOfLaunch(const KernelProfile &K, const std::string &Name,
                       const Advice &A) {
  return A.Symbol.empty()
             ? std::any_of(K.PeakPlaces.begin(), K.PeakPlaces.end(),
                           [&](const Place &Peak) {
                             return Peak.File == A.Shown.Where.File &&
                                    Peak.Line == A.Shown.Where.Line;
                           })
             : Name == A.Symbol;
}

static std::string describeShare(uint64_t Reached, uint64_t Limit) {
  if (Reached > Limit)
    return "above the limit";
  uint64_t Percent = 100 * Reached / Limit;
  return Percent == 50 ? "half of the limit"
         : Percent     ? concat(Percent, "% of the limit")
                       : "under 1% of the limit";
}

using NamedKernels = std::vector<std::pair<std::string, const KernelProfile *>>;

static void consultProfile(Advice &A, const NamedKernels &Kernels) {
  // A size that never changed is nearer to its limit before it worries.
  constexpr uint64_t NearIfGrowing = 16, NearIfSteady = 2;
  uint64_t Least = UINT64_MAX, Most = 0;
  for (const auto &[Name, K] : Kernels) {
    if (!isOfLaunch(*K, Name, A))
      continue;
    Most = std::max(Most, sizeIn(K->Largest, A));
    for (const Configuration &Each : K->Configurations)
      Least = std::min(Least, sizeIn(Peaks::of(Each.Shape), A));
  }
  std::string Text;
  if (A.Shown.Id == Rule::MaybeEmpty && !Least) {
    Text = "the profile has such an empty launch";
    A.Why.set(Evidence::IsApproached);
  } else if (A.Why.Limit && Most) {
    Text = concat("the profile reached ", Most, ", ",
                  describeShare(Most, A.Why.Limit));
    A.Why.set(Evidence::IsApproached,
              Most >=
                  A.Why.Limit / (Least < Most ? NearIfGrowing : NearIfSteady));
  }
  if (!Text.empty())
    A.Shown.Notes.push_back({A.Shown.Where, Text});
}

using GuardsByInput =
    std::multimap<std::pair<Rule, std::string_view>, const Place *>;

static void consultGuards(Advice &A, const GuardsByInput &Guards) {
  std::optional<Note> Nearest;
  const Place &Own = A.Shown.Where;
  for (const InputInfo &Input : A.Why.Inputs)
    for (auto [It, End] = Guards.equal_range({A.Shown.Id, Input.Name});
         It != End && !Input.Name.empty(); ++It)
      if (const Place &Other = *It->second;
          Other.File == Own.File ? Other.Line != Own.Line : !Nearest)
        Nearest = {Other, concat("this launch guards against such a '",
                                 Input.Name, "'")};
  if (!Nearest)
    return;
  A.Why.set(Evidence::IsGuardedElsewhere);
  A.Why.set(Evidence::IsGuardedNearby, Nearest->Where.File == Own.File);
  A.Shown.Notes.push_back(*Nearest);
}

void launchcheck::corroborate(AdviceList &List, const Profile &Runs) {
  NamedKernels Kernels;
  for (const auto &[Key, K] : Runs.kernels())
    Kernels.emplace_back(K.name(), &K);
  GuardsByInput Guards;
  std::set<std::string> Seen;
  for (const Guard &Each : List.Guards)
    if (Seen.insert(concat(int(Each.Id), formatPlace(Each.Where), Each.Input))
            .second)
      Guards.insert({{Each.Id, Each.Input}, &Each.Where});
  for (Advice &A : List.Items) {
    consultProfile(A, Kernels);
    consultGuards(A, Guards);
  }
}
