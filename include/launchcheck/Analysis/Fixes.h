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

/// A kernel or a macro that a fix changes, and what the files that were not
/// parsed may still do with it.
struct ChangedName {
  std::string Name;
  /// The file that declares it first.
  std::string Home;
  /// A file that includes that may launch it by its name.
  bool AllowsLaunches = false;
  /// Any other file may declare it too.
  bool IsExternal = false;
  /// The files whose uses of the name have been seen to.
  std::vector<std::string> Seen;

  /// Each takes the text of another file, which must end with a null.
  /// \{
  /// Whether the file has a function or a macro of its own with this name.
  bool isDefinedIn(llvm::StringRef Text) const;
  /// The line with a use that the change could break, or 0.
  unsigned findBrokenUse(llvm::StringRef Text, bool IncludesHome) const;
  /// \}

  auto fields() {
    return std::tie(Name, Home, AllowsLaunches, IsExternal, Seen);
  }
};

struct Proposal {
  /// Sorted, and none overlaps another. There are none if there is no fix.
  std::vector<Edit> Edits;
  /// What the edits do, or why there are none.
  std::string Message;
  std::vector<ChangedName> Changed;

  auto fields() { return std::tie(Edits, Message, Changed); }
};

/// One for each defect, unless this parse of \p MainFile does not have it.
/// Those that are mended together get the same edits. No function that has one
/// of the \p Errors is edited.
std::vector<std::optional<Proposal>>
proposeFixes(clang::ASTContext &Context, const ArchDependence &Arch,
             const AnalysisOptions &Options, const std::string &MainFile,
             llvm::ArrayRef<Place> Errors, llvm::ArrayRef<Defect> Defects);

/// Keeps the edits in \p Common only if \p Next has the same.
void agreeOn(std::optional<Proposal> &Common, Proposal Next);

/// What to do about a defect that got no fix.
std::string adviseByHand(const Defect &D);

} // namespace launchcheck

#endif // LAUNCHCHECK_ANALYSIS_FIXES_H
