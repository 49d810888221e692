//===- Baseline.h - Findings that are accepted ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An entry is a file, a rule and the text of the line, so that it survives
// moved lines. Files are relative to the baseline, so that it can be shared.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_FORMATS_BASELINE_H
#define LAUNCHCHECK_FORMATS_BASELINE_H

#include "launchcheck/Formats/File.h"
#include "launchcheck/Formats/Finding.h"

namespace launchcheck {

[[nodiscard]] Failure writeBaseline(const std::string &Path,
                                    const std::vector<Finding> &Findings);

/// Removes from \p Findings one finding for each entry of the baseline.
[[nodiscard]] Failure applyBaseline(const std::string &Path,
                                    std::vector<Finding> &Findings);

} // namespace launchcheck

#endif // LAUNCHCHECK_FORMATS_BASELINE_H
