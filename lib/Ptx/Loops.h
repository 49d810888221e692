//===- Loops.h - The loops of a PTX function ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_PTX_LOOPS_H
#define LAUNCHCHECK_LIB_PTX_LOOPS_H

#include "Function.h"
#include <functional>

namespace launchcheck::ptx {

/// The code on the ways round through one backward jump. Every cycle of a
/// function lies within some such loop.
struct Loop {
  struct Member {
    const Statement *Code;
    /// Whether each round runs it.
    bool InEveryRound;
    /// Whether it decides between leaving and staying.
    bool Leaves;
  };
  std::vector<Member> Instructions;
};

/// Stops at the first loop for which \p Holds does, and says if there was one.
bool anyLoop(const Function &F, const std::function<bool(const Loop &)> &Holds);

} // namespace launchcheck::ptx

#endif // LAUNCHCHECK_LIB_PTX_LOOPS_H
