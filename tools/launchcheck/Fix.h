//===- Fix.h - Applying fix-its -------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_FIX_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_FIX_H

#include "launchcheck/Formats/File.h"
#include "launchcheck/Formats/Finding.h"

namespace launchcheck {

/// Makes the findings' edits, and adds the number made to \p Count.
[[nodiscard]] Failure applyEdits(const std::vector<Finding> &Findings,
                                 unsigned &Count);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_FIX_H
