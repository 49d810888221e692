//===- Advisor.h - Applying the rules on inputs to a file -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_CHECKS_ADVISOR_H
#define LAUNCHCHECK_LIB_ANALYSIS_CHECKS_ADVISOR_H

#include "Checks/InputRule.h"
#include "Source/NoLint.h"
#include "Verdicts/Candidate.h"
#include "Verdicts/Place.h"

namespace launchcheck {

class Advisor {
public:
  Advisor(const FileContext &File, const AnalysisOptions &Options,
          NoLintComments &Comments);

  /// The context may be that of a run for proofs only.
  void examine(const Visit &V, const VisitContext &Context, bool IsProved);

  /// The launch and the function's run that an instance of advice is from.
  using Source = std::pair<UsersLaunch, const clang::FunctionDecl *>;

  /// A size that is sure to fail needs no advice.
  void noteFault(const Visit &V, Rule Id) {
    Launches[usersLaunch(V, File)].Faults.push_back(Id);
  }

  /// \p Sources gets an entry for each item.
  AdviceList finish(std::vector<Source> &Sources);

  /// One diagnosis for each cause in \p Items, which finish gave.
  Findings diagnose(std::vector<Advice> Items) const;

private:
  void search(const InputSearch &Search, const VisitContext &Context);
  void add(Rule Id, const InputFault &F, const InputSearch &Search,
           const VisitContext &Context);
  Place remember(clang::SourceLocation Loc, clang::SourceRange Range = {});

  const FileContext &File;
  const AnalysisOptions &Options;
  NoLintComments &Comments;
  llvm::SmallVector<Rule, 4> Rules;

  struct Instance {
    Advice Found;
    Source From;
    /// Its function's parameters stand in for what callers pass.
    bool IsStandIn;
  };
  std::vector<Instance> Instances;
  std::vector<Guard> Guards;

  struct Coverage {
    /// A run has reached it, or has but lost a size on the way.
    bool WasReached = false, WasLost = false;

    bool needsNoStandIn() const { return WasReached && !WasLost; }
  };
  struct Progress {
    /// By the runs from entries, and by those of kept lambdas.
    Coverage Direct, Kept;
    unsigned Searches = 0;
    llvm::SmallVector<Rule, 1> Faults;
  };
  llvm::DenseMap<UsersLaunch, Progress> Launches;
  llvm::DenseMap<Source, unsigned> SearchesByRoot;
  /// What each place stands for, with its macro expansions.
  llvm::StringMap<std::pair<clang::SourceLocation, clang::SourceRange>>
      Locations;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_CHECKS_ADVISOR_H
