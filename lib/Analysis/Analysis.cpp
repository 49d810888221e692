//===- Analysis.cpp - The analysis of one file ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Analysis/Analysis.h"
#include "Checks/Syntactic.h"
#include "Engine/Interpreter.h"
#include "Engine/Roots.h"
#include "Models/Models.h"
#include "Source/NoLint.h"
#include "Verdicts/Faults.h"
#include "Verdicts/FixIts.h"
#include "Verdicts/Proof.h"
#include "llvm/Support/TimeProfiler.h"
#include <set>

using namespace clang;
using namespace launchcheck;

static constexpr unsigned MostVisitsPerSite = 4096;
static constexpr unsigned MostProbesPerSite = 8;

const char *launchcheck::verdictName(Verdict V) {
  constexpr const char *Names[] = {"proved", "dynamic", "faulty"};
  return Names[static_cast<int>(V)];
}

namespace {
class Analyzer {
public:
  Analyzer(ASTContext &AST, const ArchDependence &Arch,
           const AnalysisOptions &Options)
      : AST(AST), Options(Options), Calls(AST), File{AST, Calls, Arch, Models},
        Kernels(File, Options.Registers) {}

  Analysis run() {
    // What needs to know of every opt-in waits, and the rest frees its memory.
    std::vector<std::pair<RootKind, std::unique_ptr<Run>>> Waiting;
    interpretRoots(File, [&](const FunctionDecl *Root, RootKind Kind,
                             std::unique_ptr<Run> R) {
      Kernels.note(*R, Root->isMain());
      if (!R->Complete)
        Unfinished.insert(Root);
      if (llvm::any_of(R->Visits, [](const Visit &V) {
            return V.Shared->constant() != 0 || V.MayHaveAttributes;
          }))
        Waiting.emplace_back(Kind, std::move(R));
      else
        examine(*R, Kind);
    });
    for (const auto &[Kind, R] : Waiting)
      examine(*R, Kind);
    for (const auto &[Call, Site] : Calls.Sites)
      conclude(Site);
    findCommaDim3s(Calls, AST, Result.Findings);
    if (Options.Rules.contains(Rule::UncheckedLaunch))
      findUncheckedLaunches(Calls, AST, Result.Findings);
    selectFindings();
    if (parsedTarget(AST))
      listKernels();
    return std::move(Result);
  }

private:
  struct SiteState {
    SiteVerdict Summary;
    unsigned Visits = 0, Probes = 0;
    uint64_t MostThreads = 0;
    /// 0 unless each visit's dynamic shared size is a constant.
    uint64_t LeastShared = UINT64_MAX;
    /// A size that is sure to be above the default allowance.
    uint64_t SharedAtFault = Device().DefaultSharedPerBlock;
    RuleSet Reported;
    /// The finding with the fewest calls between the input and the launch.
    std::optional<std::pair<unsigned, Diagnosis>> Unbounded;
    llvm::SmallSetVector<const FunctionDecl *, 1> Launched;
  };

  static void worsen(SiteVerdict &Site, Verdict Outcome, StringRef Reason) {
    if (Outcome > Site.Outcome) {
      Site.Outcome = Outcome;
      Site.Reason = Reason;
    }
  }

  static void giveUp(SiteState &State, StringRef Reason) {
    worsen(State.Summary, Verdict::Dynamic, Reason);
    State.Summary.BlockProved = false;
    State.MostThreads = UINT64_MAX;
    State.LeastShared = 0;
  }

  void examine(const Run &R, RootKind Kind) {
    for (const Visit &V : R.Visits) {
      SiteState &State = States[V.Site];
      forEachKernel(V.Kernel, [&](const FunctionDecl *Kernel) {
        State.Launched.insert(Kernel);
      });
      if (++State.Visits > MostVisitsPerSite) {
        giveUp(State, "it is reached in too many ways");
        continue;
      }
      State.LeastShared =
          std::min(State.LeastShared, V.Shared->constant().value_or(0));
      Proof P = prove(V, Kernels, Options.Targets);
      if (!P.Obstacle.empty())
        worsen(State.Summary, Verdict::Dynamic, P.Obstacle);
      State.Summary.BlockProved &= P.BlockIsLegal;
      State.MostThreads = std::max(State.MostThreads, P.MostThreads);
      if (Kind == RootKind::ProofOnly)
        continue;
      VisitContext Context{AST, Options, Kernels, R, Kind};
      collectFaults(V, Context, State);
      if (Kind == RootKind::Entry && !P.Obstacle.empty() &&
          Options.Rules.contains(Rule::UnboundedDim) &&
          (State.Unbounded
               ? V.Stack->Depth < State.Unbounded->first
               : !V.Stack->Depth || State.Probes < MostProbesPerSite)) {
        State.Probes +=
            !llvm::all_of(V.Block,
                          [](const Term *T) { return T->constant(); }) ||
            !V.Grid[1]->constant() || !V.Grid[2]->constant();
        if (std::optional<Diagnosis> D = findUnboundedSize(V, Context))
          State.Unbounded.emplace(V.Stack->Depth, std::move(*D));
      }
    }
  }

  void collectFaults(const Visit &V, const VisitContext &Context,
                     SiteState &State) {
    for (Diagnosis &D : findFaults(V, Context, State.Reported)) {
      worsen(State.Summary, Verdict::Faulty, D.Message);
      if (D.Id == Rule::SharedOptIn)
        State.SharedAtFault = std::min(
            State.SharedAtFault, V.Shared->constant().value_or(UINT64_MAX));
      // A library's launch is reported at each of the user's calls.
      if (!isInLibrary(V.Site->Call, AST))
        State.Reported.set(D.Id);
      Result.Findings.push_back(std::move(D));
    }
  }

  void examineGlobalInitializer(const LaunchSite &Site, SiteState &State) {
    std::unique_ptr<Run> R = interpretSite(File, Site);
    for (const Visit &V : R->Visits)
      if (V.Site == &Site)
        collectFaults(V, {AST, Options, Kernels, *R, RootKind::Indirect},
                      State);
  }

  void conclude(const LaunchSite &Site) {
    SiteState &State = States[&Site];
    bool IsCovered = Site.Within && !Unfinished.contains(Site.Within);
    if (!IsCovered)
      giveUp(State, Site.Within ? "its function is too complex to follow"
                                : "it is not in a function");
    else if (!State.Visits)
      giveUp(State, "no path to it was found");
    if (!Site.Within)
      examineGlobalInitializer(Site, State);
    if (State.Unbounded && State.Summary.Outcome != Verdict::Faulty)
      Result.Findings.push_back(std::move(State.Unbounded->second));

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
    State.Summary.InLibrary = isInLibrary(Site.Call, AST);
    if (State.Launched.size() == 1)
      if (const KernelFacts &Facts =
              Kernels.facts(State.Launched.front(), false);
          Facts.Attributes == Varies::Never)
        State.Summary.LaunchBound = Facts.LaunchBound.value_or(0);

    auto [It, IsNew] = SitesByPlace.try_emplace(Site.Call->getRParenLoc(),
                                                Result.Sites.size());
    if (IsNew)
      return Result.Sites.push_back(State.Summary);
    SiteVerdict &Merged = Result.Sites[It->second];
    worsen(Merged, State.Summary.Outcome, State.Summary.Reason);
    Merged.BlockProved &= State.Summary.BlockProved;
    if (Merged.LaunchBound != State.Summary.LaunchBound)
      Merged.LaunchBound = 0;
  }

  void selectFindings() {
    const SourceManager &SM = AST.getSourceManager();
    NoLintComments Comments(SM);
    std::set<std::tuple<SourceLocation, SourceLocation, Rule>> Seen;
    llvm::erase_if(Result.Findings, [&](const Diagnosis &D) {
      return D.Loc.isInvalid() || !Options.Rules.contains(D.Id) ||
             Comments.cover(D.Loc, D.Id) ||
             !Seen.emplace(SM.getExpansionLoc(D.Loc), SM.getSpellingLoc(D.Loc),
                           D.Id)
                  .second;
    });
    auto Position = [&](const Diagnosis &D) {
      return std::tuple(SM.getFileID(SM.getExpansionLoc(D.Loc)),
                        SM.getExpansionLineNumber(D.Loc), D.Id, D.Loc);
    };
    llvm::sort(Result.Findings, [&](const Diagnosis &A, const Diagnosis &B) {
      return Position(A) < Position(B);
    });
    reconcileFixes(Result.Findings, NoOptInAt);
  }

  void listKernels() {
    // The device side may have skipped host code that launches them.
    bool SeesAll = File.Arch.hiddenLaunch().isInvalid();
    for (const auto &[Kernel, Use] : Uses)
      if (!Kernel->isInvalidDecl())
        Result.Kernels.push_back({kernelSymbol(Kernel),
                                  SeesAll && Kernels.isSealed(Kernel),
                                  Use.AreProved, Use.MostThreads});
  }

  ASTContext &AST;
  const AnalysisOptions &Options;
  Index Calls;
  ModelSet Models = createModels();
  FileContext File;
  KernelTable Kernels;
  llvm::DenseMap<const LaunchSite *, SiteState> States;
  llvm::DenseMap<SourceLocation, size_t> SitesByPlace;
  llvm::MapVector<const FunctionDecl *, KernelLaunches> Uses;
  llvm::DenseSet<const FunctionDecl *> Unfinished;
  /// The launches at which an opt-in could lower the allowance.
  llvm::DenseSet<SourceLocation> NoOptInAt;
  Analysis Result;
};
} // namespace

Analysis launchcheck::analyze(ASTContext &Context, const ArchDependence &Arch,
                              const AnalysisOptions &Options) {
  llvm::TimeTraceScope Timing("LaunchCheck");
  // Most files of a project have no CUDA in them, and cost a few lookups.
  bool UsesCuda =
      Context.getLangOpts().CUDA ||
      llvm::any_of(LaunchApis, [&](const LaunchApi &Api) {
        return Context.Idents.find(Api.Name) != Context.Idents.end();
      });
  return UsesCuda ? Analyzer(Context, Arch, Options).run() : Analysis();
}
