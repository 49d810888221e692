//===- Checker.h - From a request to a verdict ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One launch may pass several ways in: instrumented code, the hook of CUDA's
// runtime library, that of the driver, and CUPTI. The first that has work for
// it takes it in hand, and the others leave it alone. One that only looks at
// the result afterwards asks whether another has explained it meanwhile.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_CHECK_CHECKER_H
#define LAUNCHCHECK_RUNTIME_CHECK_CHECKER_H

#include "Driver/Request.h"
#include "Host/SlowPath.h"
#include "Report/Session.h"

namespace launchcheck {

/// Judges the launch, has \p Make make it unless it was corrected, and explains
/// a refusal. Returns its result.
int checkedLaunch(const Request &R, Callback<int> Make);

/// Explains the refusal of a launch, unless this thread has one in hand or has
/// explained one since \c Hot.Refusals was \p Since.
void afterRefusal(const Request &R, int Result, uint64_t Since = UINT64_MAX);

/// The same, for a caller that was not told of the launch beforehand.
void afterUnseenRefusal(const Request &R, int Result);

/// For a call that was to set an attribute of the kernel of \p R.
CUresult afterSetAttribute(Request R, CUfunction_attribute Attribute, int Value,
                           CUresult Result);

/// For a way in that has explained a refusal by itself.
void noteRefusal();

/// Holds \p Handle once a launch of it has been corrected.
inline std::atomic<const void *> &lastCorrected(const void *Handle) {
  constexpr unsigned Bits = 5;
  static std::atomic<const void *> Handles[1 << Bits];
  return Handles[hashOfHandle(Handle, Bits)];
}

/// For a launch that will be made as it is, and so can only get an opt-in. This
/// and the next are for the slow path.
void judgeSharedSize(const Request &R);

/// Whether the launch breaks a limit of its kernel or the current device.
bool breaksRule(const Request &R);

/// Returns false, after a report, if the node holds a corrected launch. Its
/// parameters are the twin's, which the program would misread.
bool mayAccessNode(const abi::Site *Site, CUgraphNode Node);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_CHECK_CHECKER_H
