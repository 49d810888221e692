//===- CheckFile.cpp - Checking one file ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CheckFile.h"
#include "Registers.h"
#include "launchcheck/Analysis/Conversion.h"
#include "launchcheck/Rules/Text.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Tooling/Tooling.h"

using namespace clang;
using namespace launchcheck;

namespace {
/// Keeps the first error. Warnings are the business of the project's compiler.
class FirstError : public DiagnosticConsumer {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level < DiagnosticsEngine::Error || Count++)
      return;
    if (Info.hasSourceManager() && Info.getLocation().isValid())
      Text = Info.getSourceManager()
                 .getFileLoc(Info.getLocation())
                 .printToString(Info.getSourceManager()) +
             ": ";
    Info.FormatDiagnostic(Text);
  }

  unsigned Count = 0;
  SmallString<128> Text;
};

class CheckAction : public ASTFrontendAction {
public:
  CheckAction(AnalysisOptions &Options, Results &Out, bool &Analysed)
      : Options(Options), Out(Out), Analysed(Analysed) {}

private:
  bool BeginInvocation(CompilerInstance &Compiler) override {
    // A missing header should not stop templates from being instantiated.
    Compiler.getDiagnostics().setFatalsAsError(true);
    Compiler.getFrontendOpts().DisableFree = true;
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Arch = ArchDependence::watch(Compiler.getPreprocessor());
    return std::make_unique<ASTConsumer>();
  }

  void EndSourceFileAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    if (!Compiler.hasASTContext() || !Arch)
      return;
    if (Options.Targets.empty())
      Options.Targets.emplace_back().Name = "every architecture";
    addToResults(analyze(Compiler.getASTContext(), *Arch, Options),
                 Compiler.getSourceManager(), Out);
    Analysed = true;
  }

  AnalysisOptions &Options;
  Results &Out;
  bool &Analysed;
  std::shared_ptr<ArchDependence> Arch;
};
} // namespace

Results launchcheck::checkFile(const Job &J, AnalysisOptions Options,
                               bool MeasureRegisters) {
  Results Out;
  if (std::error_code Error = llvm::sys::fs::set_current_path(J.Directory)) {
    Out.Problems.push_back(
        {J.File, concat("not checked: cannot enter '", J.Directory,
                        "': ", Error.message())});
    return Out;
  }
  if (MeasureRegisters && J.Translated.IsCuda) {
    for (const std::vector<std::string> &Own : J.OwnCommands)
      if (Failure F = measureRegisters(J, Own, Out))
        Out.Problems.push_back({J.File, "registers not measured: " + *F});
    Options.Registers = Out.Kernels;
  }
  if (Options.Targets.empty())
    Options.Targets = J.Translated.Targets;

  std::vector<std::string> Arguments = J.clangCommand();
  Arguments.insert(Arguments.end(),
                   {"-fsyntax-only", "-w", "-ferror-limit=0",
                    "-fno-spell-checking", "-fno-caret-diagnostics",
                    "-Qunused-arguments"});
  auto Files = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions());
  bool Analysed = false;
  tooling::ToolInvocation Invocation(
      Arguments, std::make_unique<CheckAction>(Options, Out, Analysed),
      Files.get());
  FirstError Errors;
  Invocation.setDiagnosticConsumer(&Errors);
  Invocation.run();
  if (!Analysed)
    Out.Problems.push_back(
        {J.File, concat("not checked: ", Errors.Text.c_str())});
  else if (Errors.Count)
    Out.Problems.push_back(
        {J.File, concat("only partly checked, after ", Errors.Count,
                        Errors.Count == 1 ? " error: " : " errors, the first: ",
                        Errors.Text.c_str())});
  return Out;
}
