//===- Selection.h - Which results are shown ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_SELECTION_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_SELECTION_H

#include "SettingsFile.h"
#include "launchcheck/Formats/Baseline.h"

namespace launchcheck {

/// Adds one finding or remark for each cause in \p Advised to \p All. It then
/// takes out what is in excluded files or in \p Accepted, and holds back the
/// less likely remarks. Returns how many the baseline hid.
size_t selectResults(Results &All, AdviceList Advised, const Settings &Run,
                     SettingsTree &Tree, Baseline &Accepted);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_SELECTION_H
