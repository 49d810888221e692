//===- Advisor.cpp - Applying the rules on inputs to a file ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/Advisor.h"
#include "Source/Callees.h"
#include "Values/ForFindings.h"
#include "Verdicts/Cause.h"
#include "Verdicts/Explain.h"
#include "launchcheck/Advice/Grouping.h"
#include "launchcheck/Analysis/Conversion.h"
#include "launchcheck/Rules/Wording.h"
#include <set>

using namespace clang;
using namespace launchcheck;

/// docs/analysis.md states these.
static constexpr unsigned MostSearchesPerRoot = 8, MostSearchesPerLaunch = 256;

Advisor::Advisor(const FileContext &File, const AnalysisOptions &Options,
                 NoLintComments &Comments)
    : File(File), Options(Options), Comments(Comments) {
  for (const RuleInfo &Info : AllRules)
    if (inputRule(Info.Id) && !Options.Others &&
        (Options.Rules.contains(Info.Id) || Options.Advised.contains(Info.Id)))
      Rules.push_back(Info.Id);
}

/// Whether its function's parameters stand in for what callers pass.
static bool isStandIn(const Visit &V, RootKind Root) {
  return Root > (V.IsInKeptLambda ? RootKind::Indirect : RootKind::Entry);
}

/// A bound on what is lost is taken to be meant for it, unless it is a capture
/// that has changed.
static bool hasLostSize(const Visit &V) {
  return llvm::any_of(
      std::array{Operand::Grid, Operand::Block}, [&](auto Part) {
        return llvm::any_of(ForFindings::unknownsOf(V.sizes(Part)),
                            [&](const UnknownTerm *U) {
                              return U->isLost() && U->type().isInteger() &&
                                     (V.IsInKeptLambda ||
                                      V.Reached->ranges(1).of(U).isFullSet());
                            });
      });
}

/// The opt-ins that the run makes for the visit's kernel before it.
static SmallVector<OptIn, 1> optInsBefore(const Visit &V, const Run &R) {
  SmallVector<OptIn, 1> Found;
  Unknowns OfSize = ForFindings::unknownsOf(V.Shared);
  for (const AttributeChange &Change : R.optInsBefore(V)) {
    if (Change.Kernel->canonical() != V.Kernel->canonical())
      continue;
    OptIn &New = Found.emplace_back(OptIn{Change.Bytes, {}, Change.Status});
    // Any other condition may ask whether an earlier call has opted in.
    const Path *Fork = forkOf(Change.Reached, V.Reached, [](const Path *) {});
    for (const Path *P = Change.Reached; P != Fork; P = P->Before)
      if (llvm::all_of(ForFindings::unknownsOf(P->Condition),
                       [&](const UnknownTerm *U) {
                         return llvm::is_contained(OfSize, U);
                       }))
        New.Conditions.push_back(P->Condition);
  }
  return Found;
}

static SymbolicLaunch launchOn(const Device &Target, const Visit &V,
                               const VisitContext &Context) {
  const FunctionDecl *Function = asKernel(V.Kernel);
  SymbolicLaunch L{V, &Context.File, Target, Context.Options.Inputs,
                   Context.Kernels.name(Function)};
  if (!Function)
    return L;
  KernelTable &Kernels = Context.Kernels;
  bool HasShared = V.Shared->constant() != 0;
  const KernelFacts &Facts = Kernels.facts(Function, HasShared);
  if (Facts.Attributes == Varies::Never)
    L.K.LaunchBound = Facts.LaunchBound;
  L.K.Registers = Kernels.registers(Function, Target);
  if (!HasShared)
    return L;
  if (Facts.StaticShared == Varies::Never)
    L.K.StaticShared = Facts.SureStaticShared;
  L.OptIns = optInsBefore(V, Context.Whole);
  if (uint64_t Elsewhere =
          L.OptIns.empty() ? Kernels.largestOptIn(Function) : 0;
      Elsewhere <= INT32_MAX && Kernels.isUsedInSight(Function))
    L.K.SharedAllowance =
        std::max(Elsewhere, Target.defaultDynamicShared(L.K.StaticShared));
  return L;
}

void Advisor::examine(const Visit &V, const VisitContext &Context,
                      bool IsProved) {
  if (Rules.empty())
    return;
  UsersLaunch Own = usersLaunch(V, File);
  Progress &Launch = Launches[Own];
  Coverage &Covered = V.IsInKeptLambda ? Launch.Kept : Launch.Direct;
  Covered.WasReached |= !isStandIn(V, Context.Root);
  Covered.WasLost |= V.Stack->Depth && hasLostSize(V);
  if (V.hasConstantSizes() ||
      (Context.Root == RootKind::ProofOnly && !Launch.Direct.WasLost &&
       !Launch.Kept.WasLost) ||
      ++SearchesByRoot[{Own, Context.Whole.Frames.front().Function}] >
          MostSearchesPerRoot ||
      ++Launch.Searches > MostSearchesPerLaunch)
    return;
  std::optional<std::vector<Requirement>> Required = requirementsOf(V.Reached);
  if (!Required)
    return;
  bool NotesGuards = Options.summarizes() && !V.Site->InLibrary;
  if (IsProved && !NotesGuards)
    return;
  std::set<std::tuple<uint64_t, uint32_t, unsigned>> Searched;
  // All targets that we know have the same properties.
  std::optional<bool> ReadsDevice;
  for (const Device &Target : Options.Targets) {
    SymbolicLaunch L = launchOn(Target, V, Context);
    if (Target.Known && !ReadsDevice)
      ReadsDevice = !L.propertiesOfDevice(*Required).empty();
    if (!Searched
             .emplace(V.Shared->constant() ? 0 : Target.MaxSharedPerBlock,
                      L.K.Registers,
                      !Target.Known || *ReadsDevice ? Target.Capability : 0)
             .second)
      continue;
    InputSearch Search(std::move(L), *Required);
    if (std::exchange(NotesGuards, false))
      for (Rule Id : Rules)
        for (const UnknownTerm *Input : inputRule(Id)->guarded(Search))
          Guards.push_back({Id, Search.nameOf(Input),
                            placeOf(V.Site->Call->getBeginLoc(),
                                    File.AST.getSourceManager())});
    if (IsProved)
      return;
    search(Search, Context);
  }
}

void Advisor::search(const InputSearch &Search, const VisitContext &Context) {
  for (Rule Id : Rules)
    if (!Search.V.Modelled || !Search.V.Modelled->Excluded.contains(Id))
      for (const InputFault &F : inputRule(Id)->find(Search))
        add(Id, F, Search, Context);
}

Place Advisor::remember(SourceLocation Loc, SourceRange Range) {
  Place Where = placeOf(Loc, File.AST.getSourceManager());
  auto &[Known, KnownRange] =
      Locations.try_emplace(formatPlace(Where), Loc, Range).first->second;
  if (KnownRange.isInvalid())
    KnownRange = Range;
  return Where;
}

/// A macro that has both the size and the launch is fixed where it is defined.
/// One that only gives a value has other uses.
static SourceRange whereToFix(SourceRange Size, const LaunchSite &Site,
                              const SourceManager &SM) {
  SourceLocation Spelled = SM.getSpellingLoc(Size.getBegin()),
                 Launch = Site.Call->getBeginLoc();
  if (SM.getExpansionLoc(Size.getBegin()) == SM.getExpansionLoc(Launch) &&
      !SM.isWrittenInScratchSpace(Spelled))
    return {Spelled, SM.getSpellingLoc(Size.getEnd())};
  return {SM.getFileLoc(Size.getBegin()), SM.getFileLoc(Size.getEnd())};
}

/// Whether the run's own caller gave the size as it is launched: in a dim3, or
/// together with the kernel.
static bool isHandedDown(const InputFault &F, const Visit &V) {
  return isCopyOf(F.Cause, F.Input) && isFromParameter(F.Input) &&
         (F.Why.Inputs.front().Kind == InputKind::Shape ||
          llvm::any_of(ForFindings::unknownsOf(V.Kernel), isFromParameter));
}

void Advisor::add(Rule Id, const InputFault &F, const InputSearch &Search,
                  const VisitContext &Context) {
  const Visit &V = Search.V;
  const SourceManager &SM = File.AST.getSourceManager();
  Diagnosis D = placeDiagnosis(Id, V, F.Part, F.Axis, File);
  SourceRange Cause = sourceOf(F.Cause, V, File);
  if (D.Loc.isInvalid() || Comments.cover(D.Loc, Id) ||
      Comments.cover(D.LaunchLoc, Id) || Comments.cover(Cause.getBegin(), Id))
    return;
  bool PassesOn = !V.Site->InLibrary && isHandedDown(F, V);
  if (!PassesOn && !V.Site->InLibrary && V.Site->passesOn(F.Part, F.Axis) &&
      V.Stack->Depth && Cause.isValid()) {
    D.LaunchLoc = std::exchange(D.Loc, Cause.getBegin());
    D.Range = Cause;
    D.Notes.push_back({D.LaunchLoc, "launched here"});
  }

  bool IsEnabled = Options.Rules.contains(Id);
  D.IsRemark = !IsEnabled || F.IsLoweredByName;
  D.IsEnabledAdvice = IsEnabled;
  D.Message = F.Message;
  D.Mends.Id = F.Broken.value_or(Id);
  D.Mends.RoundsToZero = F.Why.has(Evidence::RoundsToZero);
  D.Kernel = Search.KernelName;
  if (!F.Example.empty())
    D.Notes.push_back({inputLocation(F.Input, D.Loc), F.Example});
  if (std::optional<Diagnosis::Remark> Branch = describeBranch(V, File))
    D.Notes.push_back(*Branch);
  addContextNotes(D, V, File);
  for (const std::string &Note : F.Notes)
    D.Notes.push_back({D.Loc, Note});
  remember(D.Loc, D.Range);
  for (const Diagnosis::Remark &Note : D.Notes)
    remember(Note.Loc);

  Advice A{
      toFinding(D, SM), F.Part, F.Axis, F.Why,
      placeOf(D.LaunchLoc.isValid() ? D.Loc : V.Site->Call->getBeginLoc(), SM)};
  A.Shown.FailingInput = F.FailingInput;
  A.Why.set(Evidence::IsLowered, IsEnabled && F.IsLoweredByName);
  if (SourceRange Written =
          whereToFix(Cause.isValid() ? Cause : D.Range, *V.Site, SM);
      File.Calls.Users.holds(Written.getBegin()))
    A.Cause = {remember(Written.getBegin(), Written),
               sourceLine(Written.getBegin(), SM).str()};
  const FunctionDecl *Root = Context.Whole.Frames.front().Function;
  if (D.LaunchLoc.isInvalid() && V.Site->Within)
    A.Function = placeOf(outsideLambdas(V.Site->Within)->getLocation(), SM);
  if (const FunctionDecl *Kernel = asKernel(V.Kernel);
      Kernel && !Kernel->isInvalidDecl())
    A.Symbol = demangle(kernelSymbol(Kernel));
  A.Resources = Search.K;
  if (F.Part == Operand::Shared)
    A.Resources.SharedAllowance = F.Why.Limit;
  A.Capability = Search.Target.Capability;
  A.Depth = V.Stack->Depth;
  A.IsPassedOn = PassesOn;
  Instances.push_back(
      {std::move(A), {usersLaunch(V, File), Root}, isStandIn(V, Context.Root)});
}

AdviceList Advisor::finish(std::vector<Source> &Sources) {
  AdviceList List{{}, std::move(Guards)};
  for (Instance &Each : Instances) {
    const Progress &Launch = Launches[Each.From.first];
    if (llvm::any_of(Launch.Faults,
                     [&](Rule Id) { return supersedes(Id, Each.Found); }) ||
        (Each.IsStandIn &&
         (Launch.Direct.needsNoStandIn() || Launch.Kept.needsNoStandIn())))
      continue;
    List.Items.push_back(std::move(Each.Found));
    Sources.push_back(Each.From);
  }
  return List;
}

Findings Advisor::diagnose(std::vector<Advice> Items) const {
  Findings Out;
  for (const Advice &A : groupByCause(std::move(Items))) {
    const Finding &F = A.Shown;
    auto [Loc, Range] = Locations.lookup(formatPlace(F.Where));
    Diagnosis &D =
        Out.emplace_back(Diagnosis{F.Id, Loc, Range, F.Message, F.Kernel});
    D.IsRemark = F.Level == Severity::Remark;
    for (const Note &N : F.Notes)
      D.Notes.push_back(
          {Locations.lookup(formatPlace(N.Where)).first, N.Message});
  }
  return Out;
}
