//===- Plugin.cpp - The Clang plugin --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Planning.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;
using namespace launchcheck;

static DiagnosticBuilder say(DiagnosticsEngine &Engine,
                             DiagnosticsEngine::Level Level, SourceLocation Loc,
                             const Twine &Text) {
  return Engine.Report(Loc, Engine.getCustomDiagID(Level, "%0")) << Text.str();
}

/// About LaunchCheck itself, so -Werror does not make it break the build.
static void warn(DiagnosticsEngine &Engine, const Twine &Text) {
  if (!Engine.getIgnoreAllWarnings())
    say(Engine, DiagnosticsEngine::Warning, {}, "launchcheck: " + Text);
}

namespace {
class Consumer : public ASTConsumer {
public:
  Consumer(CompilerInstance &Compiler, PluginOptions Options,
           std::shared_ptr<Plan> ThePlan)
      : Compiler(Compiler), Engine(Compiler.getDiagnostics()),
        Options(std::move(Options)), ThePlan(std::move(ThePlan)),
        Arch(ArchDependence::watch(Compiler.getPreprocessor())) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    std::vector<Device> Built = buildTargets(Compiler.getPreprocessor());
    std::vector<Device> &Targets = Options.Analysis.Targets;
    if (Targets.empty())
      Targets = Built;
    unsigned Side = parsedTarget(Context);
    // The host run reports all that does not depend on __CUDA_ARCH__.
    if (Side && !ThePlan && Arch->ofUserCode() == Varies::Never &&
        !Arch->mayBoundClusters())
      return;
    if (Side)
      Options.Analysis.Rules -= RuleSet::onKernels();
    Analysis Result = analyze(Context, *Arch, Options.Analysis);
    for (const Diagnosis &D : Result.Findings)
      if (!Side || D.Basis == Varies::BetweenTargets ||
          (D.Basis == Varies::BetweenHostAndDevice &&
           Side == Built.front().Capability))
        report(D);
    if (!Side && Context.getLangOpts().CUDA)
      for (const Device &D : Targets)
        if (D.Capability && !D.Known)
          warn(Engine, unknownArchitectureMessage(D));
    if (!Side && Options.Remarks)
      llvm::for_each(Result.Sites,
                     [&](const SiteVerdict &Site) { remark(Site); });
    if (ThePlan)
      completePlan(*ThePlan, Result, Compiler, Options);
  }

private:
  void report(const Diagnosis &D) {
    // The engine applies neither -w nor -Werror to a plugin's diagnostics.
    if (Engine.getIgnoreAllWarnings() && !Options.FindingsAreErrors)
      return;
    bool IsError = Options.FindingsAreErrors || Engine.getWarningsAsErrors();
    say(Engine,
        D.IsRemark ? DiagnosticsEngine::Remark
        : IsError  ? DiagnosticsEngine::Error
                   : DiagnosticsEngine::Warning,
        D.Loc, D.Message + " [" + ruleId(D.Id) + "]")
        << D.Range << D.Fixes;
    for (const Diagnosis::Remark &Note : D.Notes)
      say(Engine, DiagnosticsEngine::Note, Note.Loc, Note.Message);
  }

  void remark(const SiteVerdict &Site) {
    if (!Site.InLibrary)
      say(Engine, DiagnosticsEngine::Remark, Site.Call->getBeginLoc(),
          Twine("launch is ") + verdictName(Site.Outcome) +
              (Site.Reason.empty() ? " valid" : ": " + Site.Reason));
  }

  CompilerInstance &Compiler;
  DiagnosticsEngine &Engine;
  PluginOptions Options;
  std::shared_ptr<Plan> ThePlan;
  std::shared_ptr<ArchDependence> Arch;
};

class Action : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &Arguments) override {
    for (const std::string &Argument : Arguments) {
      if (Failure F = Options.set(Argument)) {
        say(Compiler.getDiagnostics(), DiagnosticsEngine::Error, {},
            "launchcheck: " + *F);
        return false;
      }
    }
    const LangOptions &Language = Compiler.getLangOpts();
    if (Language.HIP && !Language.CUDAIsDevice)
      warn(Compiler.getDiagnostics(),
           "HIP is not supported, so this file is not checked");
    return !Language.HIP && !Language.OpenMPIsTargetDevice &&
           (!Language.CUDAIsDevice ||
            Compiler.getTarget().getTriple().isNVPTX());
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    bool IsDevice = Compiler.getLangOpts().CUDAIsDevice;
    std::shared_ptr<Plan> ThePlan;
    // With -save-temps the passes run in another job, without our callbacks.
    if (Options.Instrument && Compiler.getCodeGenOpts().DisableLLVMPasses) {
      if (!IsDevice)
        warn(Compiler.getDiagnostics(),
             "this file is not instrumented, since -save-temps and "
             "-disable-llvm-passes leave out a plugin's passes");
    } else if (IsDevice ? Options.Repair : Options.Instrument) {
      ThePlan = registerPasses(Compiler, Options);
    }
    return std::make_unique<Consumer>(Compiler, std::move(Options),
                                      std::move(ThePlan));
  }

  PluginOptions Options;
};
} // namespace

/// Runs before the registry is touched, since another release's classes differ.
__attribute__((constructor(101))) static void refuseOtherClang() {
  std::string Running = getClangFullVersion();
  if (StringRef(Running).contains("version " CLANG_VERSION_MAJOR_STRING "."))
    return;
  std::fprintf(
      stderr,
      "launchcheck: error: this plugin is for Clang " CLANG_VERSION_MAJOR_STRING
      ", and the compiler is %s\n",
      Running.c_str());
  std::_Exit(1);
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
static const FrontendPluginRegistry::Add<Action>
    Registration("launchcheck", "check CUDA kernel launches");
