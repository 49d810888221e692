//===- Passage.h - A launch on its way to CUDA ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_PASSAGE_H
#define LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_PASSAGE_H

#include "Driver/Request.h"

namespace launchcheck {

namespace passage {
/// Whether a launch needs any work before it has been refused. It is set before
/// the first hook runs.
inline bool WatchesValid;

/// Returns true if that has dealt with the launch. If not, the caller makes it
/// and calls \c leave.
bool enter(const Request &R);
void leave(const Request &R, int Result);
/// For a launch that did not \c enter.
void refused(const Request &R, int Result);

/// Whether a refusal has been dealt with since this thread last cleared this.
/// CUDA's runtime library then only passes it on.
bool &sawRefusal();

/// Whether some hook will \c leave with the result of the current launch.
bool isUnderWay();

/// Whether it is for the loader to report, and not for instrumented code.
bool isOurs();
} // namespace passage

/// Checks and makes one launch. \p Read gives its Request, and is not called
/// for a valid launch unless an option needs it.
template <typename Reader, typename Maker>
auto pass(Reader Read, Maker Make) -> decltype(Make()) {
  if (!passage::WatchesValid) {
    auto Result = Make();
    if (Result)
      passage::refused(Read(), Result);
    return Result;
  }
  Request R = Read();
  if (passage::enter(R))
    return {};
  auto Result = Make();
  passage::leave(R, Result);
  return Result;
}

/// The stream that a function with or without the suffix _ptsz means.
template <bool PerThread> CUstream streamFor(CUstream Given) {
  return PerThread && !Given ? CU_STREAM_PER_THREAD : Given;
}

/// Applies the options, before the first hook runs.
void preparePassage();

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_PASSAGE_H
