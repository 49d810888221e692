//===- ParseAction.cpp - How Clang's front end is run ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ParseAction.h"
#include "DeferredBodies.h"
#include "ExecutionSpaces.h"
#include "NvccFileSystem.h"
#include "Reads.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/SemaConsumer.h"
#include "clang/Tooling/Tooling.h"

using namespace clang;
using namespace launchcheck;

std::string launchcheck::withMacroRestored(StringRef Name, const Twine &Lines) {
  return ("#pragma push_macro(\"" + Name + "\")\n#undef " + Name + "\n" +
          Lines + "#pragma pop_macro(\"" + Name + "\")\n")
      .str();
}

/// Clang's prelude has parameters with such names as N, which a command may
/// define. No header of CUDA's asks for a macro that is so short.
static void hideShortMacrosFromPrelude(Preprocessor &PP) {
  std::string Prelude = "#include \"__clang_cuda_runtime_wrapper.h\"\n";
  auto [Before, After] = StringRef(PP.getPredefines()).split(Prelude);
  for (const auto &[Definition, IsUndef] : PP.getPreprocessorOpts().Macros)
    if (StringRef Name = StringRef(Definition).split('=').first;
        Name.size() <= 2)
      Prelude = withMacroRestored(Name, Prelude);
  if (!After.empty())
    PP.setPredefines((Before + Prelude + After).str());
}

namespace {
/// Clang asks it only if the invocation says to skip bodies.
class BodySkipper : public SemaConsumer {
public:
  BodySkipper(const KnownLibraries &Libraries, const ParseOptions &Options,
              ErrorCollector &Errors)
      : Libraries(Libraries), Options(Options), Errors(Errors) {}

private:
  void InitializeSema(Sema &S) override {
    if (!Options.ParsesAll)
      Errors.Bodies = &Bodies.emplace(S, Libraries);
  }

  bool shouldSkipFunctionBody(Decl *D) override {
    const FunctionDecl *F = D->getAsFunction();
    return F && ((Options.SkipsDeviceCode && runsOnlyOnDevice(F) &&
                  !hasLaunchInBody(F)) ||
                 (Bodies && Bodies->defer(D)));
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    if (Bodies)
      Bodies->noteDeclarations(Group);
    return true;
  }

  void HandleTranslationUnit(ASTContext &) override {
    if (!Bodies)
      return;
    Bodies->parseUsed();
    Errors.NeedsFullParse |= Bodies->usesLaterDeclaration();
    Errors.Bodies = nullptr;
  }

  const KnownLibraries &Libraries;
  const ParseOptions &Options;
  ErrorCollector &Errors;
  std::optional<DeferredBodies> Bodies;
};
} // namespace

bool ParseAction::BeginInvocation(CompilerInstance &Compiler) {
  // A missing header should not stop templates from being instantiated.
  Compiler.getDiagnostics().setFatalsAsError(true);
  FrontendOptions &Frontend = Compiler.getFrontendOpts();
  Frontend.SkipFunctionBodies = Options.SkipsDeviceCode || !Options.ParsesAll;
  // Most jobs take one parse, in a process that then ends.
  static bool HasParsed;
  Frontend.DisableFree = !std::exchange(HasParsed, true);
  return true;
}

std::unique_ptr<ASTConsumer>
ParseAction::CreateASTConsumer(CompilerInstance &Compiler, StringRef) {
  Arch = ArchDependence::watch(Compiler.getPreprocessor());
  Errors.Compiler = &Compiler;
  Options.Keywords.supply(Compiler.getPreprocessor());
  if (J.Translated.isNvccDialect()) {
    hideShortMacrosFromPrelude(Compiler.getPreprocessor());
    mergeExecutionSpaces(Compiler.getPreprocessor(),
                         /*LendsToHost=*/Options.SkipsDeviceCode &&
                             !Options.IsForDevice);
  }
  Libraries.emplace(Compiler.getSourceManager(), J.Translated.CudaRoot);
  return std::make_unique<BodySkipper>(*Libraries, Options, Errors);
}

void ParseAction::EndSourceFileAction() {
  Errors.forgiveDeviceCode();
  Errors.Compiler = nullptr;
  // The analysis trusts less of a tree with errors, and one of them is ours.
  if (DiagnosticsEngine &Said = getCompilerInstance().getDiagnostics();
      J.Translated.isNvccDialect() && !Options.SkipsDeviceCode &&
      !Errors.SawError)
    Said.Reset(/*soft=*/true);
  if (Use && getCompilerInstance().hasASTContext() && Arch)
    Use(getCompilerInstance().getASTContext(), *Arch, Errors.places());
}

std::vector<std::string> launchcheck::commandFor(const Job &J,
                                                 const ParseOptions &Options) {
  const Command &C = J.Translated;
  std::vector<std::string> Arguments = J.clangCommand(C.Targets);
  // The project's own -U must come after it.
  if (C.Compiler == CompilerKind::Nvcc && Options.DefinesNvcc)
    Arguments.insert(Arguments.begin() + 1, "-D__NVCC__");
  if (C.Compiler == CompilerKind::Nvcc)
    llvm::append_range(
        Arguments,
        architectureMacros(C.Images, Options.IsForDevice
                                         ? imageFor(C.Targets.front(), C.Images)
                                         : nullptr));
  if (Options.IsForDevice)
    Arguments.emplace_back("--cuda-device-only");
  Arguments.insert(Arguments.end(),
                   {"-resource-dir", resourceFolder(), "-fsyntax-only", "-w",
                    "-ferror-limit=0", "-fno-spell-checking",
                    "-fno-caret-diagnostics", "-Qunused-arguments"});
  return Arguments;
}

void launchcheck::runAction(const Job &J, const ParseOptions &Options,
                            std::unique_ptr<FrontendAction> Action,
                            ErrorCollector &Errors) {
  auto Files = llvm::makeIntrusiveRefCnt<FileManager>(
      FileSystemOptions(), J.Translated.isNvccDialect()
                               ? nvccFileSystem(J.Translated.CudaRoot)
                               : notedFileSystem(nullptr));
  tooling::ToolInvocation Invocation(commandFor(J, Options), std::move(Action),
                                     Files.get());
  Invocation.setDiagnosticConsumer(&Errors);
  Invocation.run();
}
