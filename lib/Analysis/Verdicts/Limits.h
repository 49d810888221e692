//===- Limits.h - Faults against the limits -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_LIMITS_H
#define LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_LIMITS_H

#include "Verdicts/Candidate.h"

namespace launchcheck {

/// Reports each rule of checkLaunch that the file's own constants break.
void checkLimits(Candidate &S);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_LIMITS_H
