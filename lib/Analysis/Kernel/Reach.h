//===- Reach.h - How far a launch's threads can get -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_KERNEL_REACH_H
#define LAUNCHCHECK_LIB_ANALYSIS_KERNEL_REACH_H

#include "Kernel/Thread.h"

namespace launchcheck {

/// Bounds the addresses of all the threads and iterations of one launch.
class Reach {
public:
  Reach(const Footprint &Kernel, const LaunchValues &Launch);

  /// Whether \p A may start at \p Address or above it.
  bool mayGetTo(const Footprint::Access &A, uint64_t Address);

private:
  const Term *convert(const Footprint::Node &N);
  const Term *within(TermType Type, const llvm::ConstantRange &Range);
  const Term *counter(const Footprint::Node &N);
  const Path *pathOf(Footprint::NodeId Condition);

  const Footprint &Kernel;
  const LaunchValues &Launch;
  TermBuilder Terms;
  PathBuilder Paths{Terms};
  /// It has the bounds of the indices and counters.
  const Path *Start = Paths.start();
  std::vector<const Term *> Converted;
  llvm::DenseMap<Footprint::NodeId, const Path *> Reached;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_KERNEL_REACH_H
