//===- Analysis.cpp - The steps of the analysis ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Analysis/Analysis.h"
#include "Checks/Check.h"
#include "Engine/Interpreter.h"
#include "Models/Models.h"
#include "Project/OtherFiles.h"
#include "Project/Summarize.h"
#include "Source/NoLint.h"
#include "Verdicts/FixIts.h"
#include "Verdicts/Limits.h"
#include "Verdicts/Place.h"
#include "Verdicts/Sites.h"
#include "llvm/Support/TimeProfiler.h"
#include <set>

using namespace clang;
using namespace launchcheck;

/// A rule that is on by default always runs, so that turning it off changes no
/// verdict.
static std::vector<std::unique_ptr<Check>> createChecks(const RuleSet &Wanted) {
  std::vector<std::unique_ptr<Check>> Checks;
#define SOURCE_RULE(Id, Name, When, Summary)                                   \
  if (Stage::When != Stage::OnRequest || Wanted.contains(Rule::Id))            \
    Checks.push_back(create##Id##Check());
#include "launchcheck/Rules/Rules.def"
  return Checks;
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
    }
  }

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
    if (Options.Others)
      Options.Others->interpretCalled(
          File, [&](const Run &R, ArrayRef<Note> Callers) {
            examineCalled(R, Callers);
          });
    for (const auto &[Call, Site] : Calls.Sites)
      conclude(Site);
    for (const auto &[Launch, Doubted] : Doubts)
      if (!Faulty.contains(Launch))
        llvm::append_range(Result.Findings, Doubted);
    for (Check &Each : llvm::make_pointee_range(Checks))
      Each.checkFile(File, Result.Findings);
    selectFindings();
    Result.Unseen = Kernels.Unseen;
    if (parsedTarget(AST))
      listKernels();
    if (Options.Summarizes)
      Result.Summary =
          summarize(AST, Calls, File.Arch, Options, Result.Findings);
    return std::move(Result);
  }

private:
  void examine(const Run &R, RootKind Kind) {
    VisitContext Context{File, Options, Kernels, R, Kind};
    for (const Visit &V : R.Visits) {
      bool IsProved = false;
      if (!V.Modelled) {
        if (!Sites.admit(V))
          continue;
        Proof P = prove(V, Kernels, Options.Targets);
        Sites.addProof(V, P);
        IsProved = P.Obstacle.empty();
      }
      if (Kind != RootKind::ProofOnly)
        collectFaults(V, Context);
      for (Check &Each : llvm::make_pointee_range(Checks))
        Each.checkVisit(V, Context, IsProved, Doubts[usersLaunch(V, File)]);
    }
  }

  void examineCalled(const Run &R, ArrayRef<Note> Callers) {
    size_t First = Result.Findings.size();
    for (const Visit &V : R.Visits)
      collectFaults(V, {File, Options, Kernels, R, RootKind::Entry});
    for (Diagnosis &D : llvm::drop_begin(Result.Findings, First))
      llvm::append_range(D.NotesInOtherFiles, Callers);
  }

  void collectFaults(const Visit &V, const VisitContext &Context) {
    auto Examine = [&](Candidate &S) {
      checkLimits(S);
      for (Check &Each : llvm::make_pointee_range(Checks))
        Each.checkCase(S);
    };
    for (Diagnosis &D : Candidate::examineCases(
             V, Context, Sites.reportedAt(*V.Site), Examine)) {
      if (Options.Others)
        Options.Others->explain(D, V);
      Sites.addFault(V, D);
      Faulty.insert(usersLaunch(V, File));
      Result.Findings.push_back(std::move(D));
    }
  }

  void conclude(const LaunchSite &Site) {
    if (!Site.Within) {
      Sites.giveUp(Site, "it is not in a function");
      std::unique_ptr<Run> R = interpretSite(File, Site);
      for (const Visit &V : R->Visits)
        if (V.Site == &Site)
          collectFaults(V, {File, Options, Kernels, *R, RootKind::Indirect});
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
    NoLintComments Comments(SM);
    std::set<std::tuple<SourceLocation, SourceLocation, Rule, std::string>>
        Seen;
    llvm::erase_if(Result.Findings, [&](const Diagnosis &D) {
      bool InLibrary = D.LaunchLoc.isValid();
      return D.Loc.isInvalid() || !Options.Rules.contains(D.Id) ||
             Comments.cover(D.Loc, D.Id) ||
             (InLibrary && Comments.cover(D.LaunchLoc, D.Id)) ||
             !Seen.emplace(SM.getExpansionLoc(D.Loc), SM.getSpellingLoc(D.Loc),
                           D.Id, InLibrary ? D.Kernel : "")
                  .second;
    });
    auto Position = [&](const Diagnosis &D) {
      return std::tuple(D.FailingInput, SM.getFileID(SM.getExpansionLoc(D.Loc)),
                        SM.getExpansionLineNumber(D.Loc), D.Id, D.Loc,
                        StringRef(D.Kernel));
    };
    llvm::sort(Result.Findings, [&](const Diagnosis &A, const Diagnosis &B) {
      return Position(A) < Position(B);
    });
    reconcileFixes(Result.Findings, Sites.noOptInAt());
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
  SiteTable Sites{Kernels};
  llvm::DenseSet<const FunctionDecl *> Unfinished;
  llvm::MapVector<UsersLaunch, Findings> Doubts;
  llvm::DenseSet<UsersLaunch> Faulty;
  Analysis Result;
};
} // namespace

Analysis launchcheck::analyze(ASTContext &Context, const ArchDependence &Arch,
                              const AnalysisOptions &Options) {
  llvm::TimeTraceScope Timing("LaunchCheck");
  // Most files of a project have no CUDA in them, and cost a few lookups.
  bool UsesCuda =
      Options.Summarizes || Context.getLangOpts().CUDA ||
      llvm::any_of(LaunchApis, [&](const LaunchApi &Api) {
        return Context.Idents.find(Api.Name) != Context.Idents.end();
      });
  return UsesCuda ? Analyzer(Context, Arch, Options).run() : Analysis();
}
