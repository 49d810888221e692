//===- Context.h - The context that a launch runs in ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_DRIVER_CONTEXT_H
#define LAUNCHCHECK_RUNTIME_DRIVER_CONTEXT_H

#include "Driver/Libraries.h"
#include "Driver/Request.h"
#include "Host/SlowPath.h"
#include <atomic>

namespace launchcheck {

/// Identifies the launch's context. Ids are never reused, unlike addresses
/// after a reset.
uint64_t contextId(const Request &R);
uint64_t currentContextId();
inline constexpr uint64_t NoContext = UINT64_MAX;

/// Makes the launch's context current. The driver launches a CUkernel in its
/// stream's context, whichever the thread has.
class ContextScope {
public:
  explicit ContextScope(const Request &R);
  ContextScope(const ContextScope &) = delete;
  ~ContextScope();

private:
  bool HasPushed = false;
};

/// While it lives, this thread may allocate and wait, which a capture in global
/// mode would otherwise take amiss, whichever thread began it.
class RelaxedCaptureMode {
public:
  RelaxedCaptureMode() { driver()->cuThreadExchangeStreamCaptureMode(&Other); }
  RelaxedCaptureMode(const RelaxedCaptureMode &) = delete;
  ~RelaxedCaptureMode() { driver()->cuThreadExchangeStreamCaptureMode(&Other); }

private:
  CUstreamCaptureMode Other = CU_STREAM_CAPTURE_MODE_RELAXED;
};

/// The captures that have begun and not ended. Only the hooks count them, and
/// the count rises only in the slow path.
inline std::atomic<int> Captures;
inline std::atomic<bool> CountsCaptures;

/// Runs \p Ask in the launch's context, for the slow path. CUPTI is not ready
/// for a callback to enter the driver, so another thread asks for that one.
void askDriver(const Request &R, Callback<void> Ask);

/// Counts the unloading of modules, after which a handle may name another
/// function.
inline std::atomic<uint64_t> Unloads;

/// Whether a hook has seen CUDA start, or CUPTI has shown a launch.
inline std::atomic<bool> SawCuda;

/// How many a launch on \p Stream can use, or 0 if the driver does not say. A
/// green context has only some of its device's.
uint32_t multiprocessorsOf(CUstream Stream);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_DRIVER_CONTEXT_H
