//===- Passage.h - A launch on its way to CUDA ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_PASSAGE_H
#define LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_PASSAGE_H

#include "Driver/Context.h"

namespace launchcheck {

namespace passage {
/// These are set before the first hook runs.
inline bool JudgesValid, Corrects, IsProfiling;

/// Whether a launch has to be judged before the driver sees it. A correction
/// can follow a refusal, unless that has invalidated a capture.
inline bool looksAhead() { return JudgesValid || (Corrects && Captures > 0); }

/// Whether the driver did no more than look at the launch's configuration, so
/// that the launch can be made again.
inline bool isRejection(CUresult Result) {
  return Result == CUDA_ERROR_INVALID_VALUE ||
         Result == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES ||
         Result == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE ||
         Result == CUDA_ERROR_INVALID_CLUSTER_SIZE;
}

/// Returns true if that has dealt with the launch. If not, the caller makes it
/// and calls \c leave.
bool enter(const Request &R);
void leave(const Request &R, int Result);
/// These are for a launch that did not \c enter.
void finish(const Request &R, int Result);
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
CUresult pass(Reader Read, Maker Make) {
  if (!passage::looksAhead()) {
    CUresult Result = Make();
    if (!Result && !passage::IsProfiling)
      return Result;
    if (!passage::Corrects || !passage::isRejection(Result)) {
      passage::finish(Read(), Result);
      return Result;
    }
  }
  Request R = Read();
  if (passage::enter(R))
    return CUDA_SUCCESS;
  CUresult Result = Make();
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
