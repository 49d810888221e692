//===- launch_cost.cu - The cost of checking a valid launch ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Timing.h"

namespace plain {
void launchDynamic(int Count, unsigned Threads, unsigned Bytes);
void launchProved(int Count);
} // namespace plain

namespace checked {
void launchDynamic(int Count, unsigned Threads, unsigned Bytes);
void launchProved(int Count);
} // namespace checked

namespace reported {
void launchDynamic(int Count, unsigned Threads, unsigned Bytes);
} // namespace reported

int main() {
  constexpr int Count = 500, Rounds = 501;
  compare(
      "valid launch", Rounds, [] { plain::launchDynamic(Count, 32, 0); },
      [] { checked::launchDynamic(Count, 32, 0); });
  compare(
      "dynamic shared memory, built to report", Rounds,
      [] { plain::launchDynamic(Count, 32, 1024); },
      [] { reported::launchDynamic(Count, 32, 1024); });
  compare(
      "dynamic shared memory, built for repair", Rounds,
      [] { plain::launchDynamic(Count, 32, 1024); },
      [] { checked::launchDynamic(Count, 32, 1024); });
  compare(
      "proved launch", Rounds, [] { plain::launchProved(Count); },
      [] { checked::launchProved(Count); });
}
