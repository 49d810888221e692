//===- ThreadState.h - Which way in has the current launch ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_THREADSTATE_H
#define LAUNCHCHECK_RUNTIME_REPORT_THREADSTATE_H

#include "launchcheck/Runtime/Interface.h"

namespace launchcheck {

/// Keeps instrumented code, the loader and CUPTI from each dealing with one
/// launch.
struct ThreadState {
  /// Null unless the current launch is in instrumented code.
  const abi::Site *Site;
  /// Instrumented code has the current launch in hand.
  bool Claimed;
  /// The last refusal has been explained.
  bool Explained;
  /// The last refusal is in the profile.
  bool Recorded;
};

inline ThreadState &threadState() {
  static thread_local ThreadState State;
  return State;
}

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_THREADSTATE_H
