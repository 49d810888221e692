//===- KernelChecker.h - Applies the rules on kernels to launches ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_CHECKS_KERNELCHECKER_H
#define LAUNCHCHECK_LIB_ANALYSIS_CHECKS_KERNELCHECKER_H

#include "Checks/KernelRule.h"
#include "Source/NoLint.h"
#include <set>

namespace launchcheck {

/// Its findings change no verdict, since the driver accepts these launches.
class KernelChecker {
public:
  KernelChecker(const FileContext &File, const AnalysisOptions &Options,
                FootprintTable &Footprints, NoLintComments &Comments);

  /// \p V is in \p Whole, whose terms it may add to. It has the faults in
  /// \p Known.
  void examine(const Visit &V, const VisitContext &Context, Run &Whole,
               RuleSet Known);

  Findings Warnings;
  /// Also the warnings whose place is in another file.
  std::vector<Advice> Advised;

private:
  void report(Rule Id, const KernelFault &F, const Sampler &Launch);
  Advice adviceFrom(const Diagnosis &D, const KernelFault &F,
                    const Sampler &Launch) const;
  /// Tells one line of a kernel from all others.
  std::string lineOf(const Footprint::Source &S) const;

  const FileContext &File;
  const AnalysisOptions &Options;
  FootprintTable &Footprints;
  NoLintComments &Comments;
  RuleSet Rules;

  struct Progress {
    /// The terms of the visits that were examined, by the function of the run.
    std::map<const clang::FunctionDecl *, std::set<std::vector<const Term *>>>
        Seen;
    unsigned Examined = 0;
    RuleSet Warned, Advised;
  };
  /// The instantiations of a launch share one.
  std::map<clang::SourceLocation, Progress> Sites;
  std::set<std::string> Lines;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_CHECKS_KERNELCHECKER_H
