//===- Selection.cpp - Which results are shown ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Selection.h"
#include "launchcheck/Advice/Grouping.h"
#include "launchcheck/Advice/Likelihood.h"

using namespace llvm;
using namespace launchcheck;

size_t launchcheck::selectResults(Results &All, AdviceList Advised,
                                  const Settings &Run, SettingsTree &Tree,
                                  Baseline &Accepted) {
  auto IsExcluded = [&](const auto &Each) {
    return Tree.excludes(Each.Where.File);
  };
  std::map<std::pair<std::string, unsigned>, std::vector<Rule>> Faults;
  for (const Finding &F : All.Findings)
    if (ruleInfo(F.Id).isOnByDefault())
      Faults[{F.Where.File, F.Where.Line}].push_back(F.Id);
  erase_if(Advised.Items, [&](const Advice &A) {
    return IsExcluded(A.Shown) ||
           any_of(Faults[{A.Shown.Where.File, A.Shown.Where.Line}],
                  [&](Rule Id) { return supersedes(Id, A); });
  });
  erase_if(All.Findings, IsExcluded);
  erase_if(All.Remarks, IsExcluded);
  erase_if(All.Sites, IsExcluded);
  erase_if(All.Unjudged, IsExcluded);
  mergeResults(All);

  size_t Hidden = 0;
  auto IsAccepted = [&](const Finding &F) {
    bool IsListed = Accepted.accept(F);
    Hidden += IsListed;
    return IsListed;
  };
  erase_if(All.Findings, IsAccepted);
  erase_if(All.Remarks, IsAccepted);
  corroborate(Advised, Run.Runs);
  for (Advice &A : groupByCause(std::move(Advised.Items))) {
    if (IsAccepted(A.Shown))
      continue;
    if (A.Shown.Level != Severity::Remark)
      All.Findings.push_back(std::move(A.Shown));
    else if (Run.Advice == AdviceShown::All || isLikely(A))
      All.Remarks.push_back(std::move(A.Shown));
    else
      ++All.HeldBack;
  }
  if (Run.Advice == AdviceShown::None) {
    All.Remarks.clear();
    All.HeldBack = 0;
  }
  return Hidden;
}
