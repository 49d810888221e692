//===- Resources.cpp - Fixes for shared memory and registers --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixes/Fixers.h"
#include "Source/Callees.h"
#include "Source/KernelFacts.h"
#include "Source/KnownFunctions.h"
#include "Verdicts/FixIts.h"
#include "launchcheck/Rules/Text.h"

using namespace clang;
using namespace launchcheck;

/// Whether other code may set the kernel's allowance.
static bool mayHaveOptIn(const FixContext &File, const FunctionDecl *Kernel) {
  const FunctionDecl *Pattern = patternOf(Kernel);
  return File.Calls.info(Kernel).AddressTaken ||
         Kernel->isExternallyVisible() ||
         File.pathOf(Pattern->getLocation()) != File.MainFile ||
         // The parse may have skipped it.
         llvm::any_of(File.Text.files(), [&](FileID Each) {
           return File.says(Each,
                            {"cudaFuncSetAttribute", "(", Pattern->getName()});
         });
}

/// Another build may give the project's own name for a type another meaning.
static bool deducesFromAlias(const LaunchSite &Site, const FunctionDecl *Kernel,
                             const FixContext &File) {
  for (auto [Given, Parameter] :
       llvm::zip(Site.Call->arguments(), patternOf(Kernel)->parameters())) {
    if (!Parameter->getType()->isDependentType())
      continue;
    QualType Type = Given->IgnoreImpCasts()->getType();
    while (!Type->getAs<TypedefType>() && Type->isPointerType())
      Type = Type->getPointeeType();
    const auto *Alias = Type->getAs<TypedefType>();
    const VarDecl *V = asLocal(Given);
    if ((Alias && File.Calls.Users.holds(Alias->getDecl()->getLocation())) ||
        (V && V->getTypeSpecStartLoc().isMacroID()))
      return true;
  }
  return false;
}

std::string launchcheck::addOptIn(FixBuilder &Fix,
                                  const WrittenLaunch &Written) {
  const FixContext &File = Fix.File;
  LaunchRewriter Launch(Fix, Written, /*OnlyPrepares=*/true);
  std::string Name = Fix.text(Launch.callee()).str();
  if (Fix.isRefused())
    return "";
  constexpr uint64_t KiB = 1024;
  uint64_t Free = Device().DefaultSharedPerBlock, Least = UINT64_MAX;
  bool Asks = false;
  for (const LaunchSite *Site : Written.Sites) {
    const FunctionDecl *Kernel = kernelOf(*Site, File.Tree);
    const Expr *Callee = Site->Call->getCallee();
    if (Site->Form == LaunchForm::Chevrons && !asLocal(Callee) &&
        !namesOneFunction(Callee)) {
      if (!Kernel || !Kernel->getPrimaryTemplate() ||
          Written.Sites.size() > 1 ||
          outsideLambdas(Site->Within)->isTemplateInstantiation() ||
          Site->Within->isTemplateInstantiation() ||
          deducesFromAlias(*Site, Kernel, File))
        Fix.refuse("only the launch's arguments say which kernel is meant");
      else
        Name = kernelName(Kernel);
    }
    Asks |= !Kernel || mayHaveOptIn(File, Kernel);
    // Static shared memory takes its part of the default allowance.
    uint64_t Static =
        !Kernel ? Free : mostStaticShared(Kernel, File.Arch).value_or(Free);
    Free = std::min(
        Free, Device().DefaultSharedPerBlock -
                  std::min<uint64_t>(Static, Device().DefaultSharedPerBlock));
    Least = std::min<uint64_t>(
        Least,
        constantOf(Site->operand(Operand::Shared, -1), File.AST).value_or(0));
  }
  // Setting an allowance below the default would lower that.
  bool IsAlwaysNeeded = Least > Device().DefaultSharedPerBlock;
  Asks |= !IsAlwaysNeeded && Free != Device().DefaultSharedPerBlock;

  std::string Bytes = Launch.valueOf(Operand::Shared);
  bool Tests = !IsAlwaysNeeded && Free;
  if (Tests)
    Launch.open(
        concat("if (", Bytes, " > ",
               Free % KiB ? concat(Free) : concat(Free / KiB, " * 1024"), ")"));
  if (Asks) {
    std::string Held = Launch.declare("attributes");
    Launch.addLine("cudaFuncAttributes " + Held + "{};");
    Launch.addLine("cudaFuncGetAttributes(&" + Held + ", " + Name + ");");
    bool IsInt = llvm::all_of(Written.Sites, [&](const LaunchSite *Site) {
      return File.AST.hasSameUnqualifiedType(
          Site->operand(Operand::Shared, -1)->IgnoreImpCasts()->getType(),
          File.AST.IntTy);
    });
    Launch.open("if (" + (IsInt ? Bytes : "int(" + Bytes + ")") + " > " + Held +
                ".maxDynamicSharedSizeBytes)");
  }
  Launch.addLine(optInCall(Name, Bytes));
  for (bool IsOpen : {Asks, Tests})
    if (IsOpen)
      Launch.close();
  Launch.finish();
  return "the kernel opts in to its shared memory";
}

std::string launchcheck::addLaunchBounds(FixBuilder &Fix,
                                         const KernelGroup &Group,
                                         uint64_t Threads,
                                         ArrayRef<SiteVerdict> Verdicts) {
  const FunctionDecl *Kernel = Group.Kernels.front();
  if (!Kernel->isDefined()) {
    Fix.refuse(quoted(Kernel) + " is defined in another file");
    return "";
  }
  Kernel = Group.pattern()->getDefinition();
  if (!Threads || Threads > Device().MaxThreadsPerBlock)
    Fix.refuse("the block is not a legal constant");
  else if (Kernel->getLangOpts().GPURelocatableDeviceCode)
    Fix.refuse("in relocatable code a bound does not hold for the kernel's "
               "callees");
  else if (llvm::any_of(Group.Kernels, [](const FunctionDecl *Each) {
             return Each->getMostRecentDecl()->hasAttr<CUDALaunchBoundsAttr>();
           }))
    Fix.refuse(quoted(Kernel) + " already has launch bounds");
  // No block is larger than the largest bound.
  if (Threads < Device().MaxThreadsPerBlock) {
    for (const WrittenLaunch *Launch : Group.Launches)
      if (llvm::any_of(Verdicts, [&](const SiteVerdict &Each) {
            return Each.MostThreads > Threads &&
                   llvm::any_of(Launch->Sites, [&](const LaunchSite *Site) {
                     return Site->Call == Each.Call;
                   });
          }))
        Fix.refuse("another launch of " + quoted(Kernel) +
                   " may have a larger block");
    checkOtherUses(Fix, Group, /*AllowsLaunches=*/false);
  }
  Fix.insertBefore(Fix.span(placeForLaunchBounds(Kernel)),
                   launchBoundsText(Threads));
  return "the kernel has launch bounds";
}
