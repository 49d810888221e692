//===- WholeProject.h - Checking files with each other's values -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_WHOLEPROJECT_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_WHOLEPROJECT_H

#include "SettingsFile.h"
#include "Workers.h"

namespace launchcheck {

AnalysisOptions optionsFor(const Job &J, const Settings &Run,
                           SettingsTree &Tree);

/// Checks each of \p Jobs. Of \p Others it parses those that name something on
/// which a launch depends. Returns each instance of advice.
AdviceList checkProject(llvm::ArrayRef<Job> Jobs,
                        llvm::ArrayRef<OtherCommand> Others,
                        const Settings &Run, SettingsTree &Tree, Workers &Pool,
                        Results &Out);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_WHOLEPROJECT_H
