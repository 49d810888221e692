//===- Captures.h - Doing no harm to a stream capture ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Even in relaxed mode, a question about all of a context's work invalidates
// each capture that is under way when it is asked. A later capture takes no
// harm.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_DRIVER_CAPTURES_H
#define LAUNCHCHECK_RUNTIME_DRIVER_CAPTURES_H

#include <atomic>
#include <cuda.h>

namespace launchcheck {

/// Also true if the driver does not say.
bool isCapturing(CUstream Stream);

/// The captures that have begun and not ended. Only the hooks count them,
/// and the count rises only in the slow path.
/// \{
inline std::atomic<int> Captures;
inline std::atomic<bool> CountsCaptures;
/// \}

/// Whether a capture may be under way that is not counted. This may be slow.
bool mayCaptureUnseen();

/// While it lives, this thread may allocate and wait, which a capture in global
/// mode would otherwise take amiss, whichever thread began it.
class RelaxedCaptureMode {
public:
  RelaxedCaptureMode();
  RelaxedCaptureMode(const RelaxedCaptureMode &) = delete;
  ~RelaxedCaptureMode();

private:
  CUstreamCaptureMode Other = CU_STREAM_CAPTURE_MODE_RELAXED;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_DRIVER_CAPTURES_H
