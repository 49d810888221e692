//===- KernelChecker.cpp - Applies the rules on kernels to launches -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/KernelChecker.h"
#include "Verdicts/Place.h"
#include "launchcheck/Analysis/Conversion.h"
#include "launchcheck/Rules/Text.h"

using namespace clang;
using namespace launchcheck;

/// docs/analysis.md states these.
static constexpr unsigned MostVisitsPerRoot = 8, MostVisitsPerSite = 32;

static constexpr std::pair<Rule, std::vector<KernelFault> (*)(const Sampler &,
                                                              PlaceFilter)>
    Finders[] = {
#define KERNEL_RULE(Id, Name, When, Summary) {Rule::Id, find##Id},
#include "launchcheck/Rules/Rules.def"
};

KernelChecker::KernelChecker(const FileContext &File,
                             const AnalysisOptions &Options,
                             FootprintTable &Footprints,
                             NoLintComments &Comments)
    : File(File), Options(Options), Footprints(Footprints), Comments(Comments) {
  for (Rule Id : llvm::make_first_range(Finders))
    Rules.set(Id, Options.Rules.contains(Id) || Options.Advised.contains(Id));
}

static SourceLocation beginOf(const Footprint::Source &S) {
  return SourceLocation::getFromRawEncoding(S.Begin);
}

std::string KernelChecker::lineOf(const Footprint::Source &S) const {
  if (!S.Begin)
    return concat(S.Shown.Where.File, ':', S.Shown.Where.Line);
  const SourceManager &SM = File.AST.getSourceManager();
  SourceLocation Loc = SM.getFileLoc(beginOf(S));
  return concat(SM.getFileID(Loc).getHashValue(), ':',
                SM.getSpellingLineNumber(Loc));
}

void KernelChecker::examine(const Visit &V, const VisitContext &Context,
                            Run &Whole, RuleSet Known) {
  const FunctionDecl *Function = asKernel(V.Kernel);
  // The first analysis has seen to the file's own kernels.
  if (!Function || Rules.empty() || V.Site->InLibrary || V.Modelled ||
      (Options.Others && Function->isDefined()) ||
      Context.Kernels.facts(Function, false).BlockSize)
    return;
  Progress &Site = Sites[V.Site->Call->getBeginLoc()];
  auto &Seen = Site.Seen[Whole.Frames.front().Function];
  if (Seen.size() == MostVisitsPerRoot || Site.Examined == MostVisitsPerSite)
    return;
  std::optional<KernelLaunch> Launch = KernelLaunch::of(V, Whole, Footprints);
  if (!Launch)
    return;
  std::vector<const Term *> Terms{V.Kernel->canonical()};
  for (const Term *Each :
       llvm::concat<const Term *const>(V.sizes(), Launch->numbersFor()))
    Terms.push_back(Each->canonical());
  std::optional<std::vector<Requirement>> Required = requirementsOf(V.Reached);
  if (!Required || !Seen.insert(std::move(Terms)).second)
    return;
  ++Site.Examined;

  Sampler Samples(*Launch, Context, Whole, Footprints, *Required);
  auto IsNew = [&](Footprint::SourceId Id) {
    return !Lines.count(lineOf(Launch->Kernel.Sources[Id]));
  };
  Site.Warned.set(Rule::SharedOverrun,
                  Site.Warned.contains(Rule::SharedOverrun) ||
                      Known.contains(Rule::MissingShared));
  for (auto [Id, Find] : Finders)
    if (Rules.contains(Id) && !Site.Warned.contains(Id) &&
        !Comments.cover(V.Site->Call->getBeginLoc(), Id))
      for (const KernelFault &F : Find(Samples, IsNew))
        report(Id, F, Samples);
}

Advice KernelChecker::adviceFrom(const Diagnosis &D, const KernelFault &F,
                                 const Sampler &Launch) const {
  Advice A{toFinding(D, File.AST.getSourceManager()), F.Part, F.Axis, F.Why};
  if (const Footprint::Source &At = Launch.Kernel.Sources[F.Where];
      F.Where && !At.Begin) {
    for (Note &N : A.Shown.Notes)
      if (N.Message == F.Cure)
        N.Where = At.Shown.Where;
    A.Shown.Where = At.Shown.Where;
    A.Shown.SourceLine = At.Shown.SourceLine;
    A.Shown.EndColumn = 0;
  }
  A.Call = A.Shown.Where;
  A.Depth = Launch.V.Stack->Depth;
  return A;
}

void KernelChecker::report(Rule Id, const KernelFault &F,
                           const Sampler &Launch) {
  const Visit &V = Launch.V;
  const Footprint::Source &At = Launch.Kernel.Sources[F.Where],
                          &Cause = Launch.Kernel.Sources[F.Cause];
  Diagnosis D = placeDiagnosis(Id, V, F.Part, F.Axis, File);
  D.Message = F.Message;
  D.Kernel = Launch.Name;
  D.IsRemark = !F.Caveat.empty() || !Options.Rules.contains(Id);
  Progress &Site = Sites[V.Site->Call->getBeginLoc()];
  if (F.Where) {
    if (!Lines.insert(lineOf(At)).second || At.Silenced.contains(Id))
      return;
    D.Notes.push_back({V.Site->Call->getBeginLoc(), "launched here"});
  } else {
    if (D.IsRemark && Site.Advised.contains(Id))
      return;
    (D.IsRemark ? Site.Advised : Site.Warned).set(Id);
  }
  if (F.Where)
    D.Anchor = File.AST.getSourceManager().getFileLoc(
        SourceLocation::getFromRawEncoding(At.End));
  if (At.Begin) {
    D.Loc = beginOf(At);
    D.Range = {D.Loc, SourceLocation::getFromRawEncoding(At.End)};
  }
  if (Comments.cover(D.Loc, Id) ||
      (D.IsRemark && !Options.Advised.contains(Id)))
    return;

  if (Cause.Begin)
    D.Notes.push_back({beginOf(Cause), F.OnCause});
  else if (F.Cause)
    D.NotesInOtherFiles.push_back({Cause.Shown.Where, F.OnCause});
  addContextNotes(D, V, File);
  if (!F.Caveat.empty())
    D.Notes.push_back({D.Loc, F.Caveat});
  D.Notes.push_back({D.Loc, F.Cure});
  if (D.IsRemark || (F.Where && !At.Begin))
    Advised.push_back(adviceFrom(D, F, Launch));
  else
    Warnings.push_back(std::move(D));
}
