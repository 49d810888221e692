//===- fixed.cu - Fixed source against the original and by hand -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Timing.h"
#include <string>

using Launcher = void(const float *In, float *Out, int Size);

#define LAUNCHERS                                                              \
  launchCopy, launchStencil, launchReduce, launchStrided, launchCapped,        \
      launchShifted, launchOffset, launchShared, launchAny
namespace original {
Launcher LAUNCHERS;
} // namespace original
namespace fixed {
Launcher LAUNCHERS;
} // namespace fixed
namespace by_hand {
Launcher LAUNCHERS;
} // namespace by_hand

struct Fixable {
  const char *Name;
  Launcher *Original, *Fixed, *ByHand;
  /// The original can run the first size, and not the second.
  int Legal, Beyond;
};

#define COPIES(Name) original::Name, fixed::Name, by_hand::Name
static const Fixable Launches[] = {
    {"launch in parts: copy", COPIES(launchCopy), 60000, 200001},
    {"launch in parts: stencil", COPIES(launchStencil), 60000, 200001},
    {"launch in parts: reduction", COPIES(launchReduce), 60000, 200001},
    {"cap for a loop", COPIES(launchStrided), 60000, 200001},
    {"cap taken away", COPIES(launchCapped), 16000000, 50000000},
    {"new loop", COPIES(launchShifted), 16000000, 16000001},
    {"wide offset", COPIES(launchOffset), 256, 50000},
    {"opt-in", COPIES(launchShared), 40000, 100000},
    {"skip if empty", COPIES(launchAny), 1, 0}};

int main() {
  constexpr int Rounds = 31, Repeats = 100;
  constexpr size_t Bytes = size_t(5) << 30;
  float *In, *Out;
  cudaMalloc(&In, Bytes);
  cudaMalloc(&Out, Bytes);
  cudaMemset(In, 0, Bytes);
  auto Repeated = [&](Launcher *Launch, int Size) {
    return [=] {
      for (int I = 0; I < Repeats; ++I)
        Launch(In, Out, Size);
    };
  };
  for (const Fixable &Each : Launches) {
    compare((Each.Name + std::string(", legal")).c_str(), Rounds,
            Repeated(Each.Original, Each.Legal),
            Repeated(Each.Fixed, Each.Legal));
    // With no work there is nothing to time.
    if (Each.Beyond)
      compare((Each.Name + std::string(", beyond")).c_str(), Rounds,
              Repeated(Each.ByHand, Each.Beyond),
              Repeated(Each.Fixed, Each.Beyond));
  }
}
