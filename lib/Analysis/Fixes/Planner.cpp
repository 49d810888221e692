//===- Planner.cpp - Which fix each defect gets ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixes/Fixers.h"
#include "launchcheck/Analysis/Conversion.h"
#include "launchcheck/Rules/Text.h"

using namespace clang;
using namespace launchcheck;

using Fixer = llvm::function_ref<std::string(FixBuilder &)>;

namespace {
class Planner {
public:
  Planner(FixContext &File, const AnalysisOptions &Options,
          ArrayRef<Defect> Defects)
      : File(File), Options(Options), Defects(Defects), Made(Defects.size()) {
    for (const auto &[Call, Site] : File.Calls.Sites)
      if (!Site.InLibrary) {
        File.Tree.add(Site.Within);
        Launches[spotOf(Site.anchor(), File.SM)].Sites.push_back(&Site);
      }
  }

  std::vector<std::optional<Proposal>> run() {
    for (auto [Position, D] : llvm::enumerate(Defects))
      if (!Made[Position])
        plan(Position);
    return std::move(Made);
  }

private:
  /// The first that is not refused. If all are, the reason is the one at \p
  /// Main.
  Proposal firstOf(ArrayRef<Fixer> Fixers, size_t Main = 0) {
    Proposal Refusal;
    for (auto [Position, Each] : llvm::enumerate(Fixers)) {
      FixBuilder Fix(File);
      auto Declared = File.Declared;
      Proposal Result = Fix.finish(Each(Fix));
      if (!Result.Edits.empty())
        return Result;
      File.Declared = std::move(Declared);
      if (Position == Main)
        Refusal = std::move(Result);
    }
    return Refusal;
  }

  const WrittenLaunch *launchOf(const Defect &D) const {
    auto It = Launches.find(D.Where);
    return It == Launches.end() ? nullptr : &It->second;
  }

  /// Null unless all its sites launch the same, with <<<>>>.
  const FunctionDecl *writtenKernel(const WrittenLaunch &Launch) const {
    const FunctionDecl *Pattern = nullptr;
    for (const LaunchSite *Site : Launch.Sites) {
      const FunctionDecl *Kernel = kernelOf(*Site, File.Tree);
      if (!Kernel || Site->Form != LaunchForm::Chevrons ||
          (Pattern && Pattern != patternOf(Kernel)))
        return nullptr;
      Pattern = patternOf(Kernel);
    }
    return Pattern;
  }

  void addTo(KernelGroup &Group, const WrittenLaunch &Launch) const {
    if (!llvm::is_contained(Group.Launches, &Launch))
      Group.Launches.push_back(&Launch);
    for (const LaunchSite *Site : Launch.Sites)
      if (const FunctionDecl *Kernel = kernelOf(*Site, File.Tree))
        Group.Kernels.insert(Kernel->getCanonicalDecl());
  }

  void plan(size_t Position) {
    const Defect &D = Defects[Position];
    const WrittenLaunch *Launch = launchOf(D);
    if (D.Id == Rule::Registers)
      planBounds(Position);
    else if (D.Id == Rule::IndexOverflow)
      planOffset(Position);
    else if (Launch && (D.Id == Rule::GridDim || D.Id == Rule::ShortLaunch))
      planForKernel(Position, *Launch);
    else if (Launch)
      Made[Position] = planForLaunch(D, *Launch);
  }

  Proposal planForLaunch(const Defect &D, const WrittenLaunch &Launch) {
    if (D.Id == Rule::SharedOptIn)
      return firstOf({[&](FixBuilder &Fix) { return addOptIn(Fix, Launch); }});
    if (D.Id == Rule::NarrowedSize)
      return firstOf(
          {[&](FixBuilder &Fix) { return widenSize(Fix, Launch, D); }});
    auto Skip = [&](FixBuilder &Fix) { return skipIfEmpty(Fix, Launch, D); };
    if (!D.RoundsToZero || !writtenKernel(Launch))
      return firstOf({Skip});
    KernelGroup Group;
    addTo(Group, Launch);
    // Rounding up is for short-launch, which knows that nothing does the rest.
    return firstOf(
        {Skip, [&](FixBuilder &Fix) { return keepOneBlock(Fix, Group, D); }});
  }

  /// One fix mends all the launches of a kernel that have this kind of defect.
  void planForKernel(size_t Position, const WrittenLaunch &Launch) {
    const Defect &D = Defects[Position];
    const FunctionDecl *Kernel = writtenKernel(Launch);
    if (!Kernel) {
      Made[Position] = {{},
                        Launch.first().Form == LaunchForm::Chevrons
                            ? "the launch does not always name the same kernel"
                            : "the launch is not written with <<<>>>"};
      return;
    }
    KernelGroup Group;
    AxisSet Axes = 0;
    SmallVector<size_t> Members;
    for (auto [Index, Other] : llvm::enumerate(Defects))
      if (const WrittenLaunch *Own = launchOf(Other);
          Own && Other.Id == D.Id && writtenKernel(*Own) == Kernel &&
          (D.Id == Rule::GridDim ||
           (Other.Part == D.Part && Other.Axis == D.Axis))) {
        addTo(Group, *Own);
        Axes |= 1 << Other.Axis;
        Members.push_back(Index);
      }
    Proposal Result = D.Id == Rule::GridDim ? planLongGrid(Group, Axes)
                                            : planLostWork(Group, D);
    for (size_t Index : Members)
      Made[Index] = Result;
  }

  Proposal planLongGrid(const KernelGroup &Group, AxisSet Axes) {
    return firstOf(
        {[&](FixBuilder &Fix) { return capGrid(Fix, Group, Axes); },
         [&](FixBuilder &Fix) { return launchInParts(Fix, Group, Axes); }},
        /*Main=*/1);
  }

  /// A loop comes last, since it slows a short kernel down at every size.
  Proposal planLostWork(const KernelGroup &Group, const Defect &D) {
    return firstOf(
        {[&](FixBuilder &Fix) { return roundUp(Fix, Group, D.Part, D.Axis); },
         [&](FixBuilder &Fix) { return removeCap(Fix, Group, D.Part, D.Axis); },
         [&](FixBuilder &Fix) {
           return addStrideLoop(Fix, Group, D.Part, D.Axis);
         }},
        /*Main=*/2);
  }

  void planBounds(size_t Position) {
    const Spot &Where = Defects[Position].Where;
    KernelGroup Group;
    for (const WrittenLaunch &Launch : llvm::make_second_range(Launches))
      if (const FunctionDecl *Kernel = writtenKernel(Launch);
          Kernel && llvm::any_of(Kernel->redecls(), [&](const FunctionDecl *F) {
            return spotOf(F->getLocation(), File.SM) == Where;
          }))
        addTo(Group, Launch);
    if (Group.Launches.empty())
      return;
    uint64_t Threads = 0;
    for (const Defect &Other : Defects)
      if (Other.Id == Rule::Registers && Other.Where == Where)
        Threads = std::max(Threads, Other.Threads);
    if (!Verdicts)
      Verdicts = analyze(File.AST, File.Arch, Options).Sites;
    Made[Position] = firstOf({[&](FixBuilder &Fix) {
      return addLaunchBounds(Fix, Group, Threads, *Verdicts);
    }});
  }

  void planOffset(size_t Position) {
    const Spot &Where = Defects[Position].Where;
    SmallVector<const Expr *> Instances;
    for (const FunctionDecl *Each :
         llvm::make_first_range(File.Calls.Functions)) {
      const FunctionDecl *F = Each->getDefinition();
      if (!F || !File.Calls.Users.holds(F->getLocation()))
        continue;
      Spot Begin = spotOf(File.SM.getFileLoc(F->getBeginLoc()), File.SM);
      if (Begin.File != Where.File || Begin.Offset > Where.Offset)
        continue;
      // Of the steps that end with that token, the innermost is visited last.
      const Expr *Step = nullptr;
      forEachPart(F->getBody(), [&](const Stmt *S) {
        const auto *E = dyn_cast<Expr>(S);
        if (isa<BinaryOperator, UnaryOperator>(S) && !E->isTypeDependent() &&
            E->getType()->isIntegerType() && !E->getType()->isBooleanType() &&
            File.SM.getFileOffset(File.SM.getFileLoc(S->getEndLoc())) ==
                Where.Offset)
          Step = E;
      });
      if (Step) {
        File.Tree.add(F);
        Instances.push_back(Step);
      }
    }
    for (const Expr *Step : Instances) {
      Proposal Own =
          firstOf({[&](FixBuilder &Fix) { return widenOffset(Fix, Step); }});
      agreeOn(Made[Position], std::move(Own));
    }
  }

  FixContext &File;
  const AnalysisOptions &Options;
  ArrayRef<Defect> Defects;
  std::vector<std::optional<Proposal>> Made;
  std::map<Spot, WrittenLaunch> Launches;
  std::optional<std::vector<SiteVerdict>> Verdicts;
};
} // namespace

void launchcheck::agreeOn(std::optional<Proposal> &Common, Proposal Next) {
  if (!Common || (!Common->Edits.empty() && Next.Edits.empty()))
    Common = std::move(Next);
  else if (!Common->Edits.empty() && Common->Edits != Next.Edits)
    Common = {{},
              "the code needs other edits for another target, file or type"};
  else
    for (ChangedName &Each : Next.Changed)
      if (auto Same = llvm::find_if(
              Common->Changed,
              [&](const ChangedName &C) { return C.Name == Each.Name; });
          Same != Common->Changed.end())
        llvm::append_range(Same->Seen, Each.Seen);
      else
        Common->Changed.push_back(std::move(Each));
}

std::vector<std::optional<Proposal>>
launchcheck::proposeFixes(ASTContext &Context, const ArchDependence &Arch,
                          const AnalysisOptions &Options,
                          const std::string &MainFile, ArrayRef<Place> Errors,
                          ArrayRef<Defect> Defects) {
  Index Calls(Context, Options.Libraries);
  FixContext File{Context, Arch, Calls, MainFile, Errors};
  return Planner(File, Options, Defects).run();
}

std::string launchcheck::adviseByHand(const Defect &D) {
  char Axis = "xyz"[std::max(D.Axis, 0)];
  switch (D.Id) {
  case Rule::GridDim:
    return concat("launch at most 65535 blocks on ", Axis,
                  " at a time, and give the kernel the first block and the "
                  "total in place of blockIdx.",
                  Axis, " and gridDim.", Axis);
  case Rule::ShortLaunch:
    return "launch for the whole count, or loop over it in the kernel";
  case Rule::EmptyLaunch:
    return D.RoundsToZero ? "round up, and test the index in the kernel"
                          : "skip the launch when there is no work";
  case Rule::SharedOptIn:
    return "raise the kernel's cudaFuncAttributeMaxDynamicSharedMemorySize "
           "before the launch";
  case Rule::Registers:
    return "give the kernel __launch_bounds__ for its largest block";
  default:
    return "use 64 bits from the first operand up to the last use";
  }
}
