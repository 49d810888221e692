//===- Fixes.h - Edits that mend a finding --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A fix computes exactly what was asked for, or is not proposed. One parse sees
// only a part of the program, so a fix counts only if every parse that has the
// defect proposes it.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_ANALYSIS_FIXES_H
#define LAUNCHCHECK_ANALYSIS_FIXES_H

#include "launchcheck/Analysis/Analysis.h"

namespace launchcheck {

/// A change to a kernel, and what the files that were not parsed may still do
/// with it.
struct KernelChange {
  /// Empty if no such file could notice.
  std::string Name;
  bool AllowsLaunches = false;
  /// The files whose uses of the name have been seen to.
  std::vector<std::string> Seen;

  /// The line on which the text of another file makes a use that the change
  /// could break, or 0. \p Text must end with a null.
  unsigned findBrokenUse(llvm::StringRef Text) const;

  auto fields() { return std::tie(Name, AllowsLaunches, Seen); }
};

struct Proposal {
  /// Sorted, and none overlaps another. There are none if there is no fix.
  std::vector<Edit> Edits;
  /// What the edits do, or why there are none.
  std::string Message;
  KernelChange Kernel;

  auto fields() { return std::tie(Edits, Message, Kernel); }
};

/// One for each defect, unless this parse of \p MainFile does not have it.
/// Those that are mended together get the same edits.
std::vector<std::optional<Proposal>>
proposeFixes(clang::ASTContext &Context, const ArchDependence &Arch,
             const AnalysisOptions &Options, const std::string &MainFile,
             llvm::ArrayRef<Defect> Defects);

/// Keeps the edits in \p Common only if \p Next has the same.
void agreeOn(std::optional<Proposal> &Common, Proposal Next);

/// What to do about a defect that got no fix.
std::string adviseByHand(const Defect &D);

} // namespace launchcheck

#endif // LAUNCHCHECK_ANALYSIS_FIXES_H
