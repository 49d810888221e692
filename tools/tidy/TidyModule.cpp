//===- TidyModule.cpp - The clang-tidy module -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "launchcheck/Analysis/Analysis.h"
#include "launchcheck/Rules/Text.h"

using namespace clang;
using namespace clang::tidy;
using namespace launchcheck;

namespace {
/// What the checks of one file share.
struct SharedAnalysis {
  AnalysisOptions Options{RuleSet()};
  Preprocessor *PP = nullptr;
  std::shared_ptr<ArchDependence> Arch;
  std::optional<Analysis> Result;
};

class LaunchCheck : public ClangTidyCheck {
public:
  LaunchCheck(StringRef Name, ClangTidyContext *Context, Rule Id)
      : ClangTidyCheck(Name, Context), Id(Id),
        Common("launchcheck", Context->getOptions().CheckOptions, Context),
        Architectures(Common.get("Architectures", "")),
        Registers(Common.get("Registers", "")),
        Libraries(Common.get("Libraries", "")) {}

  void storeOptions(ClangTidyOptions::OptionMap &Stored) override {
    Common.store(Stored, "Architectures", Architectures);
    Common.store(Stored, "Registers", Registers);
    Common.store(Stored, "Libraries", Libraries);
  }

  void registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                           Preprocessor *) override {
    // A file's checks are destroyed before those of the next are made.
    static thread_local std::weak_ptr<SharedAnalysis> Current;
    Shared = Current.lock();
    if (!Shared || Shared->PP != PP) {
      Current = Shared = std::make_shared<SharedAnalysis>();
      Shared->PP = PP;
      Shared->Arch = ArchDependence::watch(*PP);
    }
    Shared->Options.Rules.set(Id);
  }

  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &Match) override {
    if (!Shared->Result)
      analyzeFile(*Match.Context);
    for (const Diagnosis &D : Shared->Result->Findings) {
      if (D.Id != Id)
        continue;
      diag(D.Loc, "%0",
           D.IsRemark ? DiagnosticIDs::Remark : DiagnosticIDs::Warning)
          << D.Message << D.Range << D.Fixes;
      for (const Diagnosis::Remark &Note : D.Notes)
        diag(Note.Loc, "%0", DiagnosticIDs::Note) << Note.Message;
    }
  }

private:
  void analyzeFile(ASTContext &Context) {
    AnalysisOptions &Chosen = Shared->Options;
    if (Failure F = Architectures.empty()
                        ? std::nullopt
                        : parseArchitectures(Architectures, Chosen.Targets))
      configurationDiag("launchcheck.Architectures: %0", DiagnosticIDs::Error)
          << *F;
    if (Failure F =
            Registers.empty() ? std::nullopt : Chosen.Registers.read(Registers))
      configurationDiag("launchcheck.Registers: %0", DiagnosticIDs::Error)
          << *F;
    for (StringRef Folder : splitList(Libraries, ';'))
      if (Failure F = Chosen.Libraries.addFolder(Folder))
        configurationDiag("launchcheck.Libraries: %0", DiagnosticIDs::Error)
            << *F;
    if (Chosen.Targets.empty())
      Chosen.Targets = buildTargets(*Shared->PP);
    for (const Device &D : Chosen.Targets)
      if (D.Capability && !D.Known)
        configurationDiag("launchcheck: %0") << unknownArchitectureMessage(D);
    // Of a CUDA file, clang-tidy parses only the first target's device side.
    if (SourceLocation Hidden = Shared->Arch->hiddenLaunch();
        Hidden.isValid() && parsedTarget(Context))
      configurationDiag("launchcheck: the device side does not show the host "
                        "code at %0; add --extra-arg=--cuda-host-only")
          << Hidden.printToString(Context.getSourceManager());
    Shared->Result = analyze(Context, *Shared->Arch, Chosen);
  }

  Rule Id;
  OptionsView Common;
  std::string Architectures, Registers, Libraries;
  std::shared_ptr<SharedAnalysis> Shared;
};

class LaunchCheckModule : public ClangTidyModule {
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    for (const RuleInfo &Info : AllRules)
      if (Info.When != Stage::RunTime)
        Factories.registerCheckFactory(
            ruleId(Info.Id),
            [Id = Info.Id](StringRef Name, ClangTidyContext *Context) {
              return std::make_unique<LaunchCheck>(Name, Context, Id);
            });
  }
};
} // namespace

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
static const ClangTidyModuleRegistry::Add<LaunchCheckModule>
    Registration("launchcheck", "Checks CUDA kernel launches.");
