//===- Facts.h - What the driver says of devices and kernels --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// None of this sets or clears the CUDA runtime's last error, unless the launch
// itself is about to set the same one. CUB and Thrust would report an error
// that we left as their own.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_DRIVER_FACTS_H
#define LAUNCHCHECK_RUNTIME_DRIVER_FACTS_H

#include "Driver/Request.h"
#include "launchcheck/Rules/Check.h"
#include <pthread.h>

namespace launchcheck {

inline constexpr CUfunction_attribute AllowanceAttribute =
    CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;

int functionAttribute(CUfunction Function, CUfunction_attribute Attribute);

struct Facts {
  CUfunction Function = nullptr;
  /// The driver's own string, which lives as long as the function.
  const char *Symbol = "";
  Kernel Resources;
  const Device *Target = nullptr;
  /// The driver's own limit, from registers and launch bounds alike.
  uint32_t MaxThreads = 0;

  std::vector<Fault> check(const Launch &L) const {
    return checkLaunch(L, Resources, *Target);
  }
  size_t localBytes() const {
    return functionAttribute(Function, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  }
};

/// The device of the calling thread's context, or null if there is none.
const Device *currentDevice();

/// The function that a launch would run in the current context, or null.
CUfunction resolveFunction(const Request &R);

/// \p BoundHint tells launch bounds from a register limit of the same size.
std::optional<Facts> queryFacts(CUfunction Function, uint32_t BoundHint = 0);

inline std::optional<Facts> queryFacts(const Request &R) {
  return queryFacts(resolveFunction(R), R.Site ? R.Site->LaunchBound : 0);
}

/// What the driver logged for that thread's last failed call. It gives
/// values and limits, but no kernel, and no reason for a lack of registers.
std::string lastDriverMessage(pthread_t Caller);

/// For example "CUDA_ERROR_INVALID_VALUE".
std::string errorName(int Result);

/// Whether a kernel left this error, which every later call returns.
bool isSticky(int Result);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_DRIVER_FACTS_H
