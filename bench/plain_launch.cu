//===- plain_launch.cu - The microseconds that one launch takes -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Timing.h"

namespace plain {
void launchDynamic(int Count, unsigned Threads, unsigned Bytes);
} // namespace plain

int main() {
  constexpr int Count = 500;
  std::vector<double> Times(101);
  for (double &Time : Times)
    Time = seconds([] { plain::launchDynamic(Count, 32, 0); });
  std::printf("%f\n", median(Times) / Count * 1e6);
}
