//===- Check.h - A rule on the source -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_CHECKS_CHECK_H
#define LAUNCHCHECK_LIB_ANALYSIS_CHECKS_CHECK_H

#include "Verdicts/Candidate.h"

namespace launchcheck {

/// One instance serves one file, and overrides the steps that it needs. The
/// analysis sorts the findings, drops repeats, and applies NOLINT comments.
class Check {
public:
  virtual ~Check() = default;

  /// For a rule on the syntax. The index lists every launch and direct call.
  virtual void checkFile(const FileContext &, Findings &) {}
  /// For a launch that is sure to go wrong. What it reports through the
  /// candidate makes the site faulty.
  virtual void checkCase(Candidate &) {}
};

#define SOURCE_RULE(Id, Name, When, Summary)                                   \
  std::unique_ptr<Check> create##Id##Check();
#include "launchcheck/Rules/Rules.def"

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_CHECKS_CHECK_H
