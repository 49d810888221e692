//===- Verdict.h - What a driver says to a launch -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// It shares no code with lib/Rules, so that each can be tested by the other.
// A unit test holds it to the verdicts of a real driver.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TEST_STANDIN_VERDICT_H
#define LAUNCHCHECK_TEST_STANDIN_VERDICT_H

#include <cuda.h>
#include <string>

namespace standin {

struct Function {
  unsigned Registers = 32;
  unsigned StaticShared = 0;
  /// Each of these two is 0 if there is none.
  unsigned LaunchBound = 0, ClusterX = 0;
  unsigned Allowance = 48 * 1024;
  bool NonPortableCluster = false;

  unsigned maxThreads() const;
};

/// These two are for an H200.
unsigned blocksPerMultiprocessor(const Function &F, unsigned Threads,
                                 unsigned Dynamic);
CUresult verdict(const Function &F, const CUlaunchConfig &Config);

} // namespace standin

#endif // LAUNCHCHECK_TEST_STANDIN_VERDICT_H
