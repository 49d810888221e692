//===- Checker.h - One checker for every source of launches ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_CHECK_CHECKER_H
#define LAUNCHCHECK_RUNTIME_CHECK_CHECKER_H

#include "Check/ValidCache.h"

namespace launchcheck {

/// As beforeLaunch, on fresh facts.
bool judgeLaunch(const Request &R);

/// Checks a launch that is about to be made, and corrects it if the mode says
/// so. Returns true if that dealt with it, so that it must not be made. A
/// refusal would invalidate a stream capture, so this cannot wait for one.
inline bool beforeLaunch(const Request &R) {
  return !isKnownValid(R) && judgeLaunch(R);
}

/// Whether the launch breaks a limit of its kernel or the current device.
bool breaksRule(const Request &R);

/// Explains why the driver refused a launch with \p Result. \p DriverSays is
/// its log text, if the caller has already read it.
void afterRefusal(const Request &R, int Result,
                  std::optional<std::string> DriverSays = std::nullopt);

/// What the driver can tell of a refused launch.
struct Answers {
  const Device *Target = nullptr;
  std::string ErrorName;
  std::optional<Facts> Kernel;
  std::string Log;
};

/// The two halves of afterRefusal, for a caller that may not call the driver on
/// the thread that made the launch. The first leaves the log empty.
/// \{
Answers askAboutRefusal(const Request &R, int Result);
void explainRefusal(const Request &R, int Result, const Answers &Said);
/// \}

/// Deals with the results that are not about the launch's configuration.
bool reportCircumstance(const Request &R, int Result, const Answers &Said);

/// Explains why CUDA's runtime library refused a launch that is within the
/// device's limits, and that the driver never saw.
void afterRuntimeRefusal(const Request &R, int Result);

/// Explains any refusal of that library's from \p F, which may have no device.
/// This calls no driver.
void explainRuntimeRefusal(const Request &R, const Facts &F, int Result);

/// Stands for a request for \p Bytes of dynamic shared memory.
Request optInRequest(const void *Handle, int Bytes);
/// Explains why the driver refused that. This calls no driver.
void explainRefusedOptIn(const Request &R, const Facts &F);

/// Returns false, after a report, if the node holds a corrected launch. Its
/// parameters are the twin's, which the program would misread.
bool mayAccessNode(const abi::Site *Site, CUgraphNode Node);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_CHECK_CHECKER_H
