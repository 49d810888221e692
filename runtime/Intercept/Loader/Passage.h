//===- Passage.h - A launch on its way to CUDA ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_PASSAGE_H
#define LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_PASSAGE_H

#include "Driver/Captures.h"
#include "Driver/Context.h"
#include "Report/Session.h"

namespace launchcheck {

namespace passage {
/// These are set before the first hook runs, and when Python gives options.
inline std::atomic<bool> JudgesValid, Corrects;

/// Holds \p Handle if its last launch was corrected.
inline std::atomic<const void *> &correctedLast(const void *Handle) {
  constexpr unsigned Bits = 5;
  static std::atomic<const void *> Handles[1 << Bits];
  return Handles[hashOfHandle(Handle, Bits)];
}

/// Whether to judge a launch before the driver sees it. A correction can follow
/// a refusal, but that takes time, and invalidates a capture.
inline bool looksAhead(const void *Handle) {
  return JudgesValid ||
         (Corrects && (Captures > 0 || correctedLast(Handle) == Handle));
}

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

/// How many refusals all threads have dealt with. A valid launch reads this,
/// which costs less than to clear a flag of its thread's.
inline std::atomic<uint64_t> Refusals;
void noteRefusal();
/// Whether this thread has dealt with one since \c Refusals was \p Count.
/// CUDA's runtime library then only passes it on.
bool sawRefusalSince(uint64_t Count);

/// Whether some hook will \c leave with the result of the current launch.
bool isUnderWay();

/// Whether it is for the loader to report, and not for instrumented code.
bool isOurs();
} // namespace passage

/// Checks and makes one launch. \p Read gives its Request, and is not called
/// for a valid launch unless an option needs it.
template <typename Reader, typename Maker>
CUresult pass(const void *Handle, Reader Read, Maker Make) {
  if (!passage::looksAhead(Handle)) {
    CUresult Result = Make();
    if (!Result && !Session::isProfiling())
      return Result;
    if (!passage::Corrects || !passage::isRejection(Result)) {
      passage::finish(Read(), Result);
      return Result;
    }
  }
  Request R = Read();
  bool IsDone = passage::enter(R);
  passage::correctedLast(Handle).store(IsDone ? Handle : nullptr,
                                       std::memory_order_relaxed);
  if (IsDone)
    return CUDA_SUCCESS;
  CUresult Result = Make();
  passage::leave(R, Result);
  return Result;
}

/// The stream that a function with or without the suffix _ptsz means.
template <bool PerThread> CUstream streamFor(CUstream Given) {
  return PerThread && !Given ? CU_STREAM_PER_THREAD : Given;
}

/// Applies the options.
void preparePassage();

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_PASSAGE_H
