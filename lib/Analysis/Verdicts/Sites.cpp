//===- Sites.cpp - From the visits of a site to its verdict ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verdicts/Sites.h"

using namespace clang;
using namespace launchcheck;

static constexpr unsigned MostVisitsPerSite = 4096;

const char *launchcheck::verdictName(Verdict V) {
  constexpr const char *Names[] = {"proved", "dynamic", "faulty"};
  return Names[static_cast<int>(V)];
}

static void worsen(SiteVerdict &Site, Verdict Outcome, StringRef Reason) {
  if (Outcome > Site.Outcome) {
    Site.Outcome = Outcome;
    Site.Reason = Reason;
  }
}

void SiteTable::giveUp(const LaunchSite &Site, StringRef Reason) {
  SiteState &State = States[&Site];
  worsen(State.Summary, Verdict::Dynamic, Reason);
  State.Summary.BlockProved = false;
  State.MostThreads = UINT64_MAX;
  State.LeastShared = 0;
}

bool SiteTable::admit(const Visit &V) {
  SiteState &State = States[V.Site];
  forEachKernel(V.Kernel, [&](const FunctionDecl *Kernel) {
    State.Launched.insert(Kernel);
  });
  State.LeastShared =
      std::min(State.LeastShared, V.Shared->constant().value_or(0));
  if (++State.Visits <= MostVisitsPerSite)
    return true;
  giveUp(*V.Site, "it is reached in too many ways");
  return false;
}

void SiteTable::addProof(const Visit &V, const Proof &P) {
  SiteState &State = States[V.Site];
  if (!P.Obstacle.empty())
    worsen(State.Summary, Verdict::Dynamic, P.Obstacle);
  State.Summary.BlockProved &= P.BlockIsLegal;
  State.MostThreads = std::max(State.MostThreads, P.MostThreads);
}

void SiteTable::addFault(const Visit &V, const Diagnosis &D) {
  SiteState &State = States[V.Site];
  worsen(State.Summary, Verdict::Faulty, D.Message);
  if (D.Id == Rule::SharedOptIn)
    State.SharedAtFault = std::min(State.SharedAtFault,
                                   V.Shared->constant().value_or(UINT64_MAX));
  // A library's launch is reported at each of the user's calls.
  if (!V.Site->InLibrary)
    State.Reported.set(D.Id);
}

void SiteTable::conclude(const LaunchSite &Site,
                         std::vector<SiteVerdict> &Out) {
  SiteState &State = States[&Site];
  if (const FunctionDecl *Callee = Site.Form == LaunchForm::Chevrons
                                       ? Site.Call->getDirectCallee()
                                       : nullptr)
    State.Launched.insert(Callee->getCanonicalDecl());
  if (llvm::any_of(State.Launched, [&](const FunctionDecl *Kernel) {
        return Kernels.mayGainClusters(Kernel);
      }))
    worsen(State.Summary, Verdict::Dynamic,
           "other code can change the kernel's attributes");
  for (const FunctionDecl *Kernel : State.Launched) {
    if (State.LeastShared <
        std::max(State.SharedAtFault, Kernels.largestOptIn(Kernel)))
      NoOptInAt.insert(Site.Call->getBeginLoc());
    KernelLaunches &Use = Uses[Kernel];
    Use.AreProved &= State.Summary.Outcome == Verdict::Proved;
    Use.MostThreads = std::max(Use.MostThreads, State.MostThreads);
  }
  State.Summary.Call = Site.Call;
  State.Summary.InLibrary = Site.InLibrary;
  State.Summary.MostThreads = State.MostThreads;
  if (State.Launched.size() == 1)
    if (const KernelFacts &Facts = Kernels.facts(State.Launched.front(), false);
        Facts.Attributes == Varies::Never)
      State.Summary.LaunchBound = Facts.LaunchBound.value_or(0);

  auto [It, IsNew] = ByPlace.try_emplace(Site.Call->getRParenLoc(), Out.size());
  if (IsNew)
    Out.push_back(State.Summary);
  SiteVerdict &Merged = Out[It->second];
  worsen(Merged, State.Summary.Outcome, State.Summary.Reason);
  Merged.BlockProved &= State.Summary.BlockProved;
  Merged.MostThreads = std::max(Merged.MostThreads, State.MostThreads);
  if (Merged.LaunchBound != State.Summary.LaunchBound)
    Merged.LaunchBound = 0;
}
