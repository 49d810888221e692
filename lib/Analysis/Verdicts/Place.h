//===- Place.h - The line that a finding goes on --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_PLACE_H
#define LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_PLACE_H

#include "Engine/Run.h"
#include "launchcheck/Analysis/Analysis.h"

namespace launchcheck {

/// What a launch is to its user: the site, and their call into its library.
using UsersLaunch = std::pair<const LaunchSite *, const clang::Expr *>;
UsersLaunch usersLaunch(const Visit &V, const FileContext &File);

/// Places a finding on the launch, or on the user's call into its library. The
/// place is invalid if the finding is not to be shown.
Diagnosis placeDiagnosis(Rule Id, const Visit &V, Operand Part, int Axis,
                         const FileContext &File);

/// Adds the calls and the instantiation that led to the launch.
void addContextNotes(Diagnosis &D, const Visit &V, const FileContext &File);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_PLACE_H
