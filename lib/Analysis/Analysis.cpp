//===- Analysis.cpp - The steps of the analysis ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Analysis/Analysis.h"
#include "Checks/Advisor.h"
#include "Checks/Check.h"
#include "Checks/KernelChecker.h"
#include "Engine/Interpreter.h"
#include "Models/Models.h"
#include "Project/OtherFiles.h"
#include "Project/Summarize.h"
#include "Source/Callees.h"
#include "Source/Libraries.h"
#include "Source/NoLint.h"
#include "Verdicts/FixIts.h"
#include "Verdicts/Limits.h"
#include "Verdicts/Place.h"
#include "Verdicts/Sites.h"
#include "Verdicts/Unjudged.h"
#include "llvm/Support/TimeProfiler.h"
#include <set>

using namespace clang;
using namespace launchcheck;

/// A rule that is on by default always runs, so that turning it off changes no
/// verdict.
static std::vector<std::unique_ptr<Check>> createChecks(const RuleSet &Wanted) {
  std::vector<std::unique_ptr<Check>> Checks;
#define SOURCE_RULE(Id, Name, When, Summary)                                   \
  if (ruleInfo(Rule::Id).isOnByDefault() || Wanted.contains(Rule::Id))         \
    Checks.push_back(create##Id##Check());
#include "launchcheck/Rules/Rules.def"
  return Checks;
}

/// Whether \p V is in a lambda that a library calls, in a run that started in
/// that library, as in the thunk of a std::function. Such a run has seen
/// neither the handover nor the call, so the faults are for the lambda's owner
/// to find.
static bool isCutOffFromOwner(const Visit &V) {
  const CallFrame *Outermost = nullptr;
  for (const CallFrame *Each = V.Stack; Each; Each = Each->Caller)
    if (Each->Function && !isInLibrary(Each->Function))
      Outermost = Each;
  return Outermost && Outermost->Caller && ownerOfLambda(Outermost->Function);
}

namespace {
class Analyzer {
public:
  Analyzer(ASTContext &AST, const ArchDependence &Arch,
           const AnalysisOptions &Options)
      : AST(AST), Options(Options), File{AST, Calls, Arch, Models} {
    if (OtherFiles *Others = Options.Others.get()) {
      Models.add(Others->createModel(AST));
      Kernels.OptInElsewhere = [Others](const FunctionDecl *Kernel) {
        return Others->largestOptIn(Kernel);
      };
      Footprints.Elsewhere = [Others](const FunctionDecl *Kernel) {
        return Others->footprintOf(Kernel);
      };
      Kernels.MayLackOptIns = !Others->areWholeProgram();
    }
  }

  Analysis run() {
    if (Options.Wanted == AnalysisOptions::Output::Summary) {
      interpretRoots(File,
                     [&](const FunctionDecl *, RootKind Kind,
                         std::unique_ptr<Run> R) { noteForSummary(*R, Kind); });
      Result.Summary = summarize(AST, Calls, File.Arch, Options,
                                 SummarizedKernels, Footprints, {}, {});
      return std::move(Result);
    }
    // What needs to know of every opt-in waits, and the rest frees its memory.
    std::vector<std::pair<RootKind, std::unique_ptr<Run>>> Waiting;
    interpretRoots(File, [&](const FunctionDecl *Root, RootKind Kind,
                             std::unique_ptr<Run> R) {
      Kernels.note(*R, Root->isMain());
      if (Options.summarizes())
        noteForSummary(*R, Kind);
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
    if (Options.Others)
      Options.Others->interpretCalled(
          File, [&](const Run &R, ArrayRef<Note> Callers, RuleSet Silenced) {
            examineCalled(R, Callers, Silenced);
          });
    for (const auto &[Call, Site] : Calls.Sites)
      conclude(Site);
    for (Check &Each : llvm::make_pointee_range(Checks))
      Each.checkFile(File, Result.Findings);
    llvm::append_range(Result.Findings, OnKernels.Warnings);
    selectFindings();
    Result.Unseen = Kernels.Unseen;
    if (parsedTarget(AST))
      listKernels();
    std::vector<Advisor::Source> Sources;
    AdviceList Advised = Advice.finish(Sources);
    if (Options.summarizes()) {
      Result.Summary =
          summarize(AST, Calls, File.Arch, Options, SummarizedKernels,
                    Footprints, Advised.Items, Sources);
      Result.Advised = std::move(Advised);
      Result.Unjudged = Loops.list();
    } else {
      llvm::append_range(Result.Findings,
                         Advice.diagnose(std::move(Advised.Items)));
    }
    llvm::append_range(Result.Advised.Items, OnKernels.Advised);
    return std::move(Result);
  }

private:
  /// The calls that other files make are in their own summaries.
  void noteForSummary(const Run &R, RootKind Kind) {
    if (Kind != RootKind::ProofOnly)
      SummarizedKernels.note(R, /*IsMain=*/false);
  }

  void examine(Run &R, RootKind Kind) {
    VisitContext Context{File, Options, Kernels, R, Kind};
    for (const Visit &V : R.Visits) {
      bool IsProved = false;
      if (!V.Modelled && !V.IsInKeptLambda) {
        if (!Sites.admit(V))
          continue;
        Proof P = prove(V, Kernels, Options.Targets);
        Sites.addProof(V, P);
        IsProved = P.Obstacle.empty();
      }
      if (Kind < RootKind::Unfollowed && !isCutOffFromOwner(V))
        collectFaults(V, Context, Sites.reportedAt(*V.Site));
      if (Kind < RootKind::ProofOnly && !isCutOffFromOwner(V))
        OnKernels.examine(V, Context, R, Sites.reportedAt(*V.Site));
      Advice.examine(V, Context, IsProved);
    }
    if (Options.summarizes() && Kind < RootKind::Unfollowed)
      Loops.note(R);
  }

  /// A wrapper's fault is each caller's own, unless that caller \p Silenced it.
  void examineCalled(const Run &R, ArrayRef<Note> Callers, RuleSet Silenced) {
    for (const Visit &V : R.Visits) {
      size_t First = Result.Findings.size();
      bool IsWrapper = V.Site->passesOn(Operand::Grid, -1) ||
                       V.Site->passesOn(Operand::Block, -1);
      collectFaults(V, {File, Options, Kernels, R, RootKind::Entry},
                    IsWrapper ? Silenced : Sites.reportedAt(*V.Site));
      for (Diagnosis &D : llvm::drop_begin(Result.Findings, First)) {
        llvm::append_range(D.NotesInOtherFiles, Callers);
        if (V.Site->passesOn(D.Part, D.Axis))
          D.Caller = Callers.back().Where;
      }
    }
  }

  /// Leaves out the rules in \p Known.
  void collectFaults(const Visit &V, const VisitContext &Context,
                     RuleSet Known) {
    auto Examine = [&](Candidate &S) {
      checkLimits(S);
      for (Check &Each : llvm::make_pointee_range(Checks))
        Each.checkCase(S);
    };
    for (Diagnosis &D : Candidate::examineCases(V, Context, Known, Examine)) {
      if (Options.Others)
        Options.Others->explain(D, V);
      if (!D.IsRemark) {
        Sites.addFault(V, D);
        Advice.noteFault(V, D.Id);
      }
      Result.Findings.push_back(std::move(D));
    }
  }

  void conclude(const LaunchSite &Site) {
    if (!Site.Within) {
      Sites.giveUp(Site, "it is not in a function");
      std::unique_ptr<Run> R = interpretSite(File, Site);
      for (const Visit &V : R->Visits)
        if (V.Site == &Site)
          collectFaults(V, {File, Options, Kernels, *R, RootKind::Indirect},
                        {});
    } else if (Unfinished.contains(Site.Within)) {
      Sites.giveUp(Site, "its function is too complex to follow");
    } else if (!Sites.wasVisited(Site)) {
      Sites.giveUp(Site, "no path to it was found");
    }
    if (Options.Others)
      Sites.giveUp(Site, "it was analysed with the values of other files");
    Sites.conclude(Site, Result.Sites);
  }

  void selectFindings() {
    const SourceManager &SM = AST.getSourceManager();
    std::set<std::tuple<SourceLocation, SourceLocation, Rule, std::string>>
        Seen;
    // A warning stands for the remarks on its launch, so it comes first.
    Findings Remarks;
    llvm::copy_if(Result.Findings, std::back_inserter(Remarks),
                  [](const Diagnosis &D) { return D.IsRemark; });
    llvm::erase_if(Result.Findings,
                   [](const Diagnosis &D) { return D.IsRemark; });
    llvm::append_range(Result.Findings, Remarks);
    llvm::erase_if(Result.Findings, [&](const Diagnosis &D) {
      bool InLibrary = D.LaunchLoc.isValid();
      return D.Loc.isInvalid() || !Options.Rules.contains(D.Id) ||
             Comments.cover(D.Loc, D.Id) || Comments.cover(D.LaunchLoc, D.Id) ||
             !Seen.emplace(SM.getExpansionLoc(D.Loc), SM.getSpellingLoc(D.Loc),
                           D.Id,
                           D.Caller    ? formatPlace(*D.Caller)
                           : InLibrary ? D.Kernel
                                       : "")
                  .second;
    });
    auto Position = [&](const Diagnosis &D) {
      return std::tuple(SM.getFileID(SM.getExpansionLoc(D.Loc)),
                        SM.getExpansionLineNumber(D.Loc), D.Id, D.Loc,
                        StringRef(D.Kernel));
    };
    llvm::sort(Result.Findings, [&](const Diagnosis &A, const Diagnosis &B) {
      return Position(A) < Position(B);
    });
    reconcileFixes(Result.Findings, Sites);
  }

  void listKernels() {
    // The device side may have skipped host code that launches them.
    bool SeesAll = File.Arch.hiddenLaunch().isInvalid();
    for (const auto &[Kernel, Use] : Sites.launchesByKernel())
      if (!Kernel->isInvalidDecl())
        Result.Kernels.push_back({kernelSymbol(Kernel),
                                  SeesAll && Kernels.isSealed(Kernel),
                                  Use.AreProved, Use.MostThreads});
  }

  ASTContext &AST;
  const AnalysisOptions &Options;
  Index Calls{AST, Options.Libraries};
  ModelSet Models = createModels();
  std::vector<std::unique_ptr<Check>> Checks = createChecks(Options.Rules);
  FileContext File;
  KernelTable Kernels{File, Options.Registers};
  KernelTable SummarizedKernels{File, Options.Registers};
  SiteTable Sites{Kernels};
  llvm::DenseSet<const FunctionDecl *> Unfinished;
  NoLintComments Comments{AST.getSourceManager()};
  Advisor Advice{File, Options, Comments};
  FootprintTable Footprints{File};
  KernelChecker OnKernels{File, Options, Footprints, Comments};
  UnjudgedCalls Loops{File};
  Analysis Result;
};
} // namespace

Analysis launchcheck::analyze(ASTContext &Context, const ArchDependence &Arch,
                              const AnalysisOptions &Options) {
  llvm::TimeTraceScope Timing("LaunchCheck");
  // Most files of a project have no CUDA in them, and cost a few lookups.
  bool UsesCuda =
      Options.summarizes() || Context.getLangOpts().CUDA ||
      llvm::any_of(LaunchApis, [&](const LaunchApi &Api) {
        return Context.Idents.find(Api.Name) != Context.Idents.end();
      });
  return UsesCuda ? Analyzer(Context, Arch, Options).run() : Analysis();
}
