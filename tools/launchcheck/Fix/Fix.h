//===- Fix.h - Writing fixes into the source ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_FIX_FIX_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_FIX_FIX_H

#include "Proposer.h"

namespace launchcheck {

/// Checks the project as the first time, but with the drafts that are set.
using Recheck = llvm::function_ref<Results(const Scope &)>;

/// Gives each finding of \p All the edits of its fix, each by itself.
void attachFixes(Scope Checked, Recheck Again, Results &All);

struct FixedFiles {
  EditedFiles Files;
  /// The findings that are gone in them.
  size_t Count = 0;
};

/// Also makes all those fixes, and any that only they make possible, in memory.
/// Each finding gets a note on what was done, or why nothing was. With \p
/// WillWrite, a file that cannot be written gets no fix.
FixedFiles makeFixes(Scope Checked, Recheck Again, bool WillWrite,
                     Results &All);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_FIX_FIX_H
