//===- Planning.cpp - From the analysis to the passes ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Planning.h"
#include "launchcheck/Analysis/Conversion.h"
#include "launchcheck/Instrument/Passes.h"
#include "launchcheck/Rules/Check.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace launchcheck;

std::shared_ptr<Plan>
launchcheck::registerPasses(CompilerInstance &Compiler,
                            const PluginOptions &Options) {
  auto P = std::make_shared<Plan>();
  P->Repair = Options.Repair;
  P->AllowCappedTwins = Options.CappedTwins;
  P->RelocatableDeviceCode = Compiler.getLangOpts().GPURelocatableDeviceCode;
  CodeGenOptions &CodeGen = Compiler.getCodeGenOpts();
  bool IsDevice = Compiler.getLangOpts().CUDAIsDevice;
  // Locations are what leads from a call in the IR back to its site.
  if (!IsDevice &&
      CodeGen.getDebugInfo() == llvm::codegenoptions::NoDebugInfo) {
    CodeGen.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
    P->DropDebugInfo = true;
  }
  CodeGen.PassBuilderCallbacks.emplace_back(
      [P, IsDevice](llvm::PassBuilder &Builder) {
        Builder.registerPipelineStartEPCallback(
            [=](llvm::ModulePassManager &Passes, llvm::OptimizationLevel) {
              Passes.addPass(
                  PlannedPass{{}, IsDevice ? cloneTwins : instrumentHost, P});
            });
        if (IsDevice)
          Builder.registerOptimizerLastEPCallback(
              [=](llvm::ModulePassManager &Passes, llvm::OptimizationLevel,
                  llvm::ThinOrFullLTOPhase) {
                Passes.addPass(PlannedPass{{}, finishTwins, P});
              });
      });
  return P;
}

/// \p Path as debug information spells it. The last prefix that matches wins.
static std::string debugPath(StringRef Path, const CodeGenOptions &CodeGen) {
  SmallString<128> Mapped(Path);
  for (const auto &[From, To] : llvm::reverse(CodeGen.DebugPrefixMap))
    if (llvm::sys::path::replace_path_prefix(Mapped, From, To))
      break;
  return Mapped.str().str();
}

static void addSite(Plan &P, const SiteVerdict &Site, const ASTContext &Context,
                    const CodeGenOptions &CodeGen, bool TrustProof) {
  const SourceManager &SM = Context.getSourceManager();
  const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(Site.Call);
  SourceLocation Start = SM.getFileLoc(Site.Call->getBeginLoc());
  SourceLocation OfCall =
      (Chevrons ? Chevrons->getConfig() : Site.Call)->getExprLoc();
  PresumedLoc Shown = SM.getPresumedLoc(Start);
  if (Shown.isInvalid())
    return;
  SmallString<128> File(Shown.getFilename());
  Context.getLangOpts().remapPathPrefix(File);
  SiteRecord Record{
      File.str().str(), sourceLine(Start, SM).str(),
      Shown.getLine(),  Shown.getColumn(),
      Site.LaunchBound, TrustProof && Site.Outcome == Verdict::Proved};
  // A macro's launches share a debug location, and so do a line's without
  // column information. Such a location is proved only if all of them are.
  for (SourceLocation Loc :
       {SM.getExpansionLoc(OfCall), SM.getFileLoc(OfCall)}) {
    PresumedLoc Key = SM.getPresumedLoc(Loc);
    for (unsigned Column : {Key.getColumn(), 0U}) {
      SiteRecord &Merged =
          P.Sites
              .try_emplace(
                  siteKey(debugPath(CodeGen.DebugCompilationDir, CodeGen),
                          debugPath(Key.getFilename(), CodeGen), Key.getLine(),
                          Column),
                  Record)
              .first->second;
      Merged.Proved &= Record.Proved;
      if (Merged.LaunchBound != Record.LaunchBound)
        Merged.LaunchBound = 0;
    }
  }
}

void launchcheck::completePlan(Plan &P, const Analysis &Result,
                               const CompilerInstance &Compiler,
                               const PluginOptions &Options) {
  const ASTContext &Context = Compiler.getASTContext();
  if (!Context.getLangOpts().CUDAIsDevice) {
    for (const SiteVerdict &Site : Result.Sites)
      addSite(P, Site, Context, Compiler.getCodeGenOpts(),
              !Options.InstrumentProved);
    return;
  }
  // The limit was raised in CUDA 12.1, which is older than any that we support.
  constexpr unsigned LargeParameterBytes = 32764;
  if (parsedTarget(Context) >= 70)
    P.MaxParameterBytes = LargeParameterBytes;
  if (Options.InstrumentProved)
    return;
  Device Target = architecture(parsedTarget(Context));
  for (const KernelLaunches &K : Result.Kernels) {
    bool IsBounded = K.MostThreads < Target.MaxThreadsPerBlock;
    bool MayBeShort =
        K.MostThreads > threadsFittingRegisters(MaxRegistersPerThread, Target);
    P.Twins[K.Symbol] = {!K.AreAll || !K.AreProved, !K.AreAll || !IsBounded,
                         IsBounded && MayBeShort ? unsigned(K.MostThreads) : 0};
  }
}
