//===- SourceText.h - What the program's source says ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_SOURCETEXT_H
#define LAUNCHCHECK_RUNTIME_REPORT_SOURCETEXT_H

#include "launchcheck/Formats/Finding.h"

namespace launchcheck {

/// Up to \p Count lines from \p Where on. Empty if the source is not there.
std::string readLines(const Place &Where, unsigned Count);

/// The label of the one Kokkos loop that starts in the first line of \p Code.
/// Empty unless it is a plain string. Kokkos tells its labels only to a tool,
/// which would slow every launch.
std::string loopLabel(std::string_view Code);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_SOURCETEXT_H
