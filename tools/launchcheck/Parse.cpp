//===- Parse.cpp - One run of Clang's front end ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Parse.h"
#include "ExecutionSpaces.h"
#include "NvccFileSystem.h"
#include "Reads.h"
#include "launchcheck/Formats/Packing.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Sema/SemaConsumer.h"
#include "clang/Tooling/Tooling.h"

using namespace clang;
using namespace launchcheck;

static bool isNvccDialect(const Job &J) {
  return J.Translated.Compiler == CompilerKind::Nvcc && J.Translated.IsCuda;
}

static std::string withMacroRestored(StringRef Name, const Twine &Lines) {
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

class ParseAction : public ASTFrontendAction {
public:
  ParseAction(const Job &J, const ParseOptions &Options, TreeUser Use,
              ErrorCollector &Errors)
      : J(J), Options(Options), Use(Use), Errors(Errors) {}

protected:
  bool BeginInvocation(CompilerInstance &Compiler) override {
    // A missing header should not stop templates from being instantiated.
    Compiler.getDiagnostics().setFatalsAsError(true);
    FrontendOptions &Frontend = Compiler.getFrontendOpts();
    Frontend.SkipFunctionBodies = Options.SkipsDeviceCode || !Options.ParsesAll;
    // Most jobs take one parse, in a process that then ends.
    Frontend.DisableFree = pack(Options) == pack(J.How);
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Arch = ArchDependence::watch(Compiler.getPreprocessor());
    Errors.Compiler = &Compiler;
    Options.Keywords.supply(Compiler.getPreprocessor());
    if (isNvccDialect(J)) {
      hideShortMacrosFromPrelude(Compiler.getPreprocessor());
      mergeExecutionSpaces(Compiler.getPreprocessor(),
                           /*LendsToHost=*/Options.SkipsDeviceCode &&
                               !Options.IsForDevice);
    }
    Libraries.emplace(Compiler.getSourceManager(), J.Translated.CudaRoot);
    return std::make_unique<BodySkipper>(*Libraries, Options, Errors);
  }

  void EndSourceFileAction() override {
    Errors.forgiveDeviceCode();
    Errors.Compiler = nullptr;
    // The analysis trusts less of a tree with errors, and one of them is ours.
    if (DiagnosticsEngine &Said = getCompilerInstance().getDiagnostics();
        isNvccDialect(J) && !Options.SkipsDeviceCode && !Errors.SawError)
      Said.Reset(/*soft=*/true);
    if (Use && getCompilerInstance().hasASTContext() && Arch)
      Use(getCompilerInstance().getASTContext(), *Arch, !Errors.empty());
  }

  const Job &J;
  const ParseOptions &Options;
  TreeUser Use;
  ErrorCollector &Errors;
  std::shared_ptr<ArchDependence> Arch;
  std::optional<KnownLibraries> Libraries;
};

/// Its main file is empty. The headers, and then the real file, are put on top
/// of the predefined macros, while the parser waits at the end of those.
class OpenAction final : public ParseAction, public OpenParse {
public:
  OpenAction(const Job &J, ErrorCollector &Errors,
             llvm::function_ref<void(OpenParse &)> WhenOpen)
      : ParseAction(J, J.How, nullptr, Errors), WhenOpen(WhenOpen) {}

  bool include(ArrayRef<Outline::Header> Headers,
               const Outline::Macros &Settings) override {
    std::string Text;
    for (const Outline::Header &Each : Headers) {
      std::string Lines = "#include " + Each.Spelling + '\n';
      for (const auto &[Name, Definition] : Settings)
        if (!Each.IsUsers)
          Lines = withMacroRestored(Name, Twine("#define ") + Definition +
                                              "\n" + Lines);
      Text += Lines;
    }
    // Clang sorts the places in a text of this name before the main file.
    FileID Id = sources().createFileID(
        llvm::MemoryBuffer::getMemBufferCopy(Text + Pause, "<built-in>"));
    return !preprocessor().EnterSourceFile(Id, nullptr, {}) && parseToEndOf(Id);
  }

  std::optional<Outline> outline(const std::string &File) override {
    if (!enterMainFile(File))
      return std::nullopt;
    preprocessor().LexTokensUntilEOF();
    return Errors.empty() ? std::optional(Recorder->outline()) : std::nullopt;
  }

  /// Gives the tree to \p User if it is sure to be the one that the file has by
  /// itself, and returns whether it was.
  bool finish(const std::string &File, const Outline &Own, TreeUser User) {
    if (!enterMainFile(File))
      return false;
    while (parseDeclaration())
      continue;
    CompilerInstance &Compiler = getCompilerInstance();
    Compiler.getASTConsumer().HandleTranslationUnit(Compiler.getASTContext());
    Errors.forgiveDeviceCode();
    if (!Errors.empty() || Errors.NeedsFullParse ||
        !Recorder->agreesWith(Own, Compiler.getASTContext()))
      return false;
    Use = User;
    EndSourceFileAction();
    return true;
  }

private:
  /// The parser stops when its next token is the second one. By then it has
  /// given up any lookahead. On one line, it would take both at once.
  static constexpr char Pause[] = ";\n;";

  Preprocessor &preprocessor() {
    return getCompilerInstance().getPreprocessor();
  }
  SourceManager &sources() { return getCompilerInstance().getSourceManager(); }

  void ExecuteAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    Preprocessor &PP = preprocessor();
    Compiler.createSema(getTranslationUnitKind(), nullptr);
    Reader.emplace(PP, Compiler.getSema(), /*SkipFunctionBodies=*/true);
    PP.setPredefines(PP.getPredefines() + Pause);
    PP.EnterMainSourceFile();
    Reader->Initialize();
    Compiler.getSema().ActOnStartOfTranslationUnit();
    EnterExpressionEvaluationContext Evaluated(
        Compiler.getSema(),
        Sema::ExpressionEvaluationContext::PotentiallyEvaluated);
    if (parseToEndOf(PP.getPredefinesFileID())) {
      Recorder = &OutlineRecorder::watch(PP, *Libraries, *Arch);
      WhenOpen(*this);
    }
    Reader.reset();
  }

  /// Returns false at the end of the input.
  bool parseDeclaration() {
    Parser::DeclGroupPtrTy Group;
    auto Modules = Sema::ModuleImportState::NotACXX20Module;
    if (Reader->ParseTopLevelDecl(Group, Modules))
      return false;
    if (Group)
      getCompilerInstance().getASTConsumer().HandleTopLevelDecl(Group.get());
    return true;
  }

  /// Returns whether there was no error.
  bool parseToEndOf(FileID Id) {
    SourceLocation Last = sources().getLocForEndOfFile(Id).getLocWithOffset(-1);
    while (Reader->getCurToken().getLocation() != Last)
      if (!parseDeclaration())
        return false;
    Errors.forgiveDeviceCode();
    return Errors.empty();
  }

  bool enterMainFile(const std::string &Path) {
    OptionalFileEntryRef File =
        sources().getFileManager().getOptionalFileRef(Path, /*OpenFile=*/true);
    if (!File)
      return false;
    FileID Id = sources().createFileID(*File, {}, SrcMgr::C_User);
    sources().setMainFileID(Id);
    preprocessor().markIncluded(*File);
    return !preprocessor().EnterSourceFile(Id, nullptr, {});
  }

  llvm::function_ref<void(OpenParse &)> WhenOpen;
  std::optional<Parser> Reader;
  OutlineRecorder *Recorder = nullptr;
};

class ScanAction : public PreprocessorFrontendAction {
public:
  using User =
      llvm::function_ref<void(const Identifiers &, const SourceManager &)>;
  explicit ScanAction(User Use) : Use(Use) {}

private:
  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    const SourceManager &SM = PP.getSourceManager();
    PP.IgnorePragmas();
    PP.getDiagnostics().setFatalsAsError(true);
    PP.EnterMainSourceFile();
    Identifiers Met;
    Token Next;
    for (PP.Lex(Next); Next.isNot(tok::eof); PP.Lex(Next)) {
      if (!Next.isOneOf(tok::identifier, tok::kw_operator))
        continue;
      // Other system headers may be the project's own.
      SourceLocation Loc = SM.getExpansionLoc(Next.getLocation());
      if (!SM.isInSystemHeader(Loc) ||
          !SM.getFilename(Loc).starts_with("/usr/"))
        Met.insert(Next.getIdentifierInfo());
    }
    Use(Met, SM);
  }

  User Use;
};
} // namespace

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

static void runAction(const Job &J, const ParseOptions &Options,
                      std::unique_ptr<FrontendAction> Action,
                      ErrorCollector &Errors) {
  auto Files = llvm::makeIntrusiveRefCnt<FileManager>(
      FileSystemOptions(), isNvccDialect(J)
                               ? nvccFileSystem(J.Translated.CudaRoot)
                               : notedFileSystem(nullptr));
  tooling::ToolInvocation Invocation(commandFor(J, Options), std::move(Action),
                                     Files.get());
  Invocation.setDiagnosticConsumer(&Errors);
  Invocation.run();
}

void OpenParse::open(const Job &J, llvm::function_ref<void(OpenParse &)> Use) {
  Job Empty = J;
  Empty.File = "/dev/null";
  ErrorCollector Errors(Empty, J.How);
  runAction(Empty, J.How, std::make_unique<OpenAction>(Empty, Errors, Use),
            Errors);
}

ParseErrors launchcheck::parseFile(const Job &J, ParseOptions &Options,
                                   HeadStart Start, TreeUser Use) {
  if (Start.Parse && static_cast<OpenAction *>(Start.Parse)
                         ->finish(J.File, *Start.OfFile, Use))
    return {0, {}, {}, {}, /*AreFatal=*/false};
  // Code that one keyword mends may instantiate more that lacks another.
  constexpr unsigned MostRetries = 4;
  for (unsigned Retries = 0;; ++Retries) {
    ErrorCollector Errors(J, Options);
    bool HadTree = false, TriesAgain = false;
    auto UseUnlessMendable = [&](ASTContext &AST, const ArchDependence &Arch,
                                 bool HasErrors) {
      HadTree = true;
      TriesAgain = Errors.NeedsFullParse ||
                   (isNvccDialect(J) && Retries < MostRetries &&
                    Errors.Keywords.size() > Options.Keywords.size());
      if (!TriesAgain)
        Use(AST, Arch, HasErrors);
    };
    runAction(
        J, Options,
        std::make_unique<ParseAction>(J, Options, UseUnlessMendable, Errors),
        Errors);
    if (!TriesAgain)
      return Errors.result(/*AreFatal=*/!HadTree);
    Options.Keywords = Errors.Keywords;
    Options.ParsesAll |= Errors.NeedsFullParse;
  }
}

ParseErrors launchcheck::preprocessFile(const Job &J, ScanAction::User Use) {
  ParseOptions Options;
  ErrorCollector Errors(J, Options);
  runAction(J, Options, std::make_unique<ScanAction>(Use), Errors);
  return Errors.result(/*AreFatal=*/false);
}
