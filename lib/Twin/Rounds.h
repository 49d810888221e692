//===- Rounds.h - What a round of a loop does to a value ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_TWIN_ROUNDS_H
#define LAUNCHCHECK_LIB_TWIN_ROUNDS_H

#include "Body.h"
#include "Polynomial.h"

namespace launchcheck::flow {

/// One way through a round, by its branches and selects.
struct Round {
  /// The variables that it changed, of those that matter.
  std::map<Variable, Polynomial> Ends;
  /// Unset if this way misses the watched step.
  std::optional<Polynomial> Watched;

  /// What \p Value comes to in the round that follows this one.
  Polynomial next(const Polynomial &Value) const;

  bool operator<(const Round &Other) const {
    return std::tie(Ends, Watched) < std::tie(Other.Ends, Other.Watched);
  }
};

/// Watches the address of a load, or by how much a comparison's second input is
/// above its first. Empty if the ways are too many, or cannot be followed.
std::vector<Round> traceRounds(const Body &Loop, const Step &Watched);

} // namespace launchcheck::flow

#endif // LAUNCHCHECK_LIB_TWIN_ROUNDS_H
