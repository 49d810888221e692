//===- Proof.h - Proving a launch valid -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_PROOF_H
#define LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_PROOF_H

#include "Verdicts/KernelTable.h"

namespace launchcheck {

struct Proof {
  /// Empty if the launch is valid for all inputs, on every target.
  std::string Obstacle;
  /// The block is within the hardware's limits.
  bool BlockIsLegal = true;
  uint64_t MostThreads = 0;
};

Proof prove(const Visit &V, KernelTable &Kernels,
            llvm::ArrayRef<Device> Targets);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_PROOF_H
