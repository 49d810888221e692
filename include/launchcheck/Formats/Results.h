//===- Results.h - Findings as JSON and SARIF -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_FORMATS_RESULTS_H
#define LAUNCHCHECK_FORMATS_RESULTS_H

#include "launchcheck/Formats/File.h"
#include "launchcheck/Formats/Finding.h"
#include "launchcheck/Formats/Profile.h"

namespace launchcheck {

/// How the analysis ended at one launch site.
struct SiteResult {
  Place Where;
  /// "proved", "dynamic" or "faulty".
  std::string Verdict;
  bool BlockProved = false;
  std::string Reason;
};

/// A file that was checked in part or not at all.
struct Problem {
  std::string File;
  std::string Message;
};

/// Its first paragraph describes the rule. If empty, the summary stands in.
struct RuleHelp {
  std::string Markdown;
  std::string Text;
};
using RulePages = std::array<RuleHelp, std::size(AllRules)>;

struct Results {
  /// Warnings and errors.
  std::vector<Finding> Findings;
  /// The most likely first.
  std::vector<Finding> Remarks;
  /// How many less likely remarks were left out.
  size_t HeldBack = 0;
  std::vector<SiteResult> Sites;
  /// The calls into a framework or a wrapper whose launches were not judged,
  /// each with the reason.
  std::vector<Note> Unjudged;
  std::vector<Problem> Problems;
  /// What a reader should know of files that were fully checked.
  std::vector<Problem> Notices;
  Profile Kernels;

  void add(const Results &More);

  std::string toJSON() const;
  /// SARIF 2.1.0. Paths below \p Root are relative, as code scanning needs.
  std::string toSARIF(std::string Root, const RulePages &Pages = {}) const;

  /// Adds the contents of \p Text, which toJSON wrote to \p Path.
  [[nodiscard]] Failure parse(std::string_view Text, const std::string &Path);
  /// Adds a log, profile or results file. What it cannot read of a log is a
  /// Problem.
  [[nodiscard]] Failure readAny(const std::string &Path);
};

/// One line of a run-time log.
std::string toLogLine(const Finding &F, int ProcessId);

} // namespace launchcheck

#endif // LAUNCHCHECK_FORMATS_RESULTS_H
