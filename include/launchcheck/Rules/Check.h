//===- Check.h - The limit rules ------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each limit rule is written once, over concrete values. The runtime calls it
// with live values, and the analysis with a witness or the corners of a range.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RULES_CHECK_H
#define LAUNCHCHECK_RULES_CHECK_H

#include "launchcheck/Rules/Device.h"
#include "launchcheck/Rules/Rule.h"

namespace launchcheck {

enum class ClusterProblem {
  None,
  Unsupported,
  Mismatch,
  TooLarge,
  AboveBound,
  Indivisible
};

/// One broken rule: \c Value stands against \c Limit.
struct Fault {
  Rule Id;
  Operand Part;
  /// Negative when the fault lies with the whole operand.
  int Axis = -1;
  uint64_t Value = 0;
  uint64_t Limit = 0;
  ClusterProblem Problem = ClusterProblem::None;
};

/// Every rule that the launch breaks, once each, the root cause first. It
/// allocates nothing for a valid launch.
std::vector<Fault> checkLaunch(const Launch &L, const Kernel &K,
                               const Device &D);

/// The registers that the hardware sets aside for a block.
uint64_t registersForBlock(uint64_t Threads, uint32_t RegistersPerThread);

/// The largest block that the device's registers hold.
uint32_t threadsFittingRegisters(uint32_t RegistersPerThread, const Device &D);

/// The largest block that the kernel can be launched with.
uint32_t largestBlock(const Kernel &K, const Device &D);

/// How many blocks one multiprocessor runs at once, if the toolkit knows.
std::optional<uint32_t> residentBlocks(const Launch &L, const Kernel &K,
                                       const Device &D);

} // namespace launchcheck

#endif // LAUNCHCHECK_RULES_CHECK_H
