//===- Parse.cpp - One run of Clang's front end ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Parse.h"
#include "Cures.h"
#include "DeferredBodies.h"
#include "ExecutionSpaces.h"
#include "NvccFileSystem.h"
#include "Reads.h"
#include "launchcheck/Analysis/Sides.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "clang/Tooling/Tooling.h"

using namespace clang;
using namespace launchcheck;

static bool isNvccDialect(const Job &J) {
  return J.Translated.Compiler == CompilerKind::Nvcc && J.Translated.IsCuda;
}

static bool runsOnlyOnDevice(const FunctionDecl *F) {
  return !runsOnHost(F) || (F->hasAttr<CUDADeviceAttr>() && isLentToHost(F));
}

/// Reads the text, since the body may be unparsed or have lost statements.
static bool hasLaunchInBody(const FunctionDecl *Function) {
  const SourceManager &SM = Function->getASTContext().getSourceManager();
  FunctionTypeLoc Signature = Function->getFunctionTypeLoc();
  auto [File, Offset] = SM.getDecomposedExpansionLoc(
      Signature && Signature.getRParenLoc().isValid()
          ? Signature.getRParenLoc()
          : Function->getLocation());
  StringRef Text = SM.getBufferData(File);
  Lexer Words(SM.getLocForStartOfFile(File), Function->getLangOpts(),
              Text.begin(), Text.begin() + Offset, Text.end());
  Token Word;
  for (int Depth = 0; !Words.LexFromRawLexer(Word);) {
    if (Word.is(tok::lesslessless))
      return true;
    Depth += Word.is(tok::l_brace);
    if (Word.is(tok::r_brace) && --Depth <= 0)
      break;
  }
  return false;
}

/// Errors that nvcc does not make, and that leave the host's code whole.
static bool isHarmless(const Diagnostic &Info, unsigned LastId,
                       bool SkipsDeviceCode) {
  switch (Info.getID()) {
  case diag::err_pragma_attribute_no_pop_eof:
  case diag::err_deduction_guide_target_attr:
    return true;
  case diag::err_ref_bad_target:
    // nvcc lets a function for both sides read threadIdx.
    return Info.getRawArg(3) == uint64_t(CUDAFunctionTarget::HostDevice);
  case diag::err_cannot_find_suitable_accessor:
    return LastId == diag::err_ref_bad_target;
  case diag::err_shared_var_init:
    return SkipsDeviceCode;
  default:
    return false;
  }
}

/// Clang's prelude has parameters with such names as N, which a command may
/// define. No header of CUDA's asks for a macro that is so short.
static void hideShortMacrosFromPrelude(Preprocessor &PP) {
  constexpr StringRef Prelude = "#include \"__clang_cuda_runtime_wrapper.h\"\n";
  auto [Before, After] = StringRef(PP.getPredefines()).split(Prelude);
  std::string Hide, Restore;
  for (const auto &[Definition, IsUndef] : PP.getPreprocessorOpts().Macros)
    if (StringRef Name = StringRef(Definition).split('=').first;
        Name.size() <= 2) {
      Hide +=
          ("#pragma push_macro(\"" + Name + "\")\n#undef " + Name + "\n").str();
      Restore += ("#pragma pop_macro(\"" + Name + "\")\n").str();
    }
  if (!After.empty())
    PP.setPredefines((Before + Hide + Prelude + Restore + After).str());
}

namespace {
/// Warnings are the business of the project's compiler.
class ErrorCollector : public DiagnosticConsumer {
public:
  ErrorCollector(const Job &J, const ParseOptions &Options)
      : Keywords(Options.Keywords), J(J),
        SkipsDeviceCode(Options.SkipsDeviceCode) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    // nvcc instantiates a device function whatever space the request names.
    if (Info.getID() == diag::note_cuda_ovl_candidate_target_mismatch &&
        std::exchange(LastId, 0) == diag::err_explicit_instantiation_not_known)
      Errors.pop_back();
    if (Level < DiagnosticsEngine::Error)
      return;
    SawError |=
        !llvm::is_contained<unsigned>({diag::err_pragma_attribute_no_pop_eof,
                                       diag::err_deduction_guide_target_attr},
                                      Info.getID());
    if (isHarmless(Info, std::exchange(LastId, Info.getID()), SkipsDeviceCode))
      return;
    if (Bodies && Bodies->isParsingLate(Info.getLocation()))
      NeedsFullParse = true;
    if (Compiler)
      Keywords.learn(Info, Compiler->getLangOpts());
    SmallString<128> Text;
    if (Info.hasSourceManager() && Info.getLocation().isValid())
      Text = Info.getSourceManager()
                 .getFileLoc(Info.getLocation())
                 .printToString(Info.getSourceManager()) +
             ": ";
    Info.FormatDiagnostic(Text);
    Errors.push_back(
        {Text.str().str(), cureFor(Info, J), enclosingDeviceFunction()});
  }

  /// Clang cannot skip the body of a lambda, nor one that gives a return type.
  /// An error there costs the host nothing while the function stays valid.
  void forgiveDeviceCode() {
    llvm::erase_if(Errors, [&](const Error &E) {
      return SkipsDeviceCode && E.Within && !E.Within->isInvalidDecl() &&
             !E.Within->getReturnType()->isUndeducedType() &&
             !hasLaunchInBody(E.Within);
    });
  }

  ParseErrors result(bool AreFatal) const {
    ParseErrors Result{unsigned(Errors.size())};
    if (!Errors.empty())
      std::tie(Result.First, Result.Cure) =
          std::tie(Errors[0].Text, Errors[0].Cure);
    for (const Error &Each : Errors)
      Result.All.push_back(Each.Text);
    Result.AreFatal = AreFatal;
    return Result;
  }

  /// Set while the parse lasts.
  const CompilerInstance *Compiler = nullptr;
  const DeferredBodies *Bodies = nullptr;
  /// A body that was parsed late may not be as it would have been.
  bool NeedsFullParse = false;
  /// Those of the options, and any more that the errors ask for.
  MissingKeywords Keywords;
  /// Also one that was harmless, if it is the file's own.
  bool SawError = false;

private:
  struct Error {
    std::string Text, Cure;
    const FunctionDecl *Within;
  };

  /// The outermost one.
  const FunctionDecl *enclosingDeviceFunction() const {
    const FunctionDecl *Found = nullptr;
    if (Compiler && Compiler->hasSema())
      for (const DeclContext *Scope = Compiler->getSema().CurContext; Scope;
           Scope = Scope->getParent())
        if (const auto *F = dyn_cast<FunctionDecl>(Scope);
            F && runsOnlyOnDevice(F))
          Found = F;
    return Found;
  }

  const Job &J;
  bool SkipsDeviceCode;
  unsigned LastId = 0;
  std::vector<Error> Errors;
};

/// Clang asks it only if the invocation says to skip bodies.
class BodySkipper : public SemaConsumer {
public:
  BodySkipper(const ParseOptions &Options, ErrorCollector &Errors)
      : Options(Options), Errors(Errors) {}

private:
  void InitializeSema(Sema &S) override {
    if (!Options.ParsesAll)
      Errors.Bodies = &Bodies.emplace(S, Options.Libraries);
  }

  bool shouldSkipFunctionBody(Decl *D) override {
    const FunctionDecl *F = D->getAsFunction();
    return F && ((Options.SkipsDeviceCode && runsOnlyOnDevice(F) &&
                  !hasLaunchInBody(F)) ||
                 (Bodies && Bodies->defer(D)));
  }

  bool HandleTopLevelDecl(DeclGroupRef) override {
    if (Bodies)
      Bodies->markSkipped();
    return true;
  }

  void HandleTranslationUnit(ASTContext &) override {
    if (!Bodies)
      return;
    Bodies->parseUsed();
    Errors.NeedsFullParse |= Bodies->sawLaterDeclaration();
    Errors.Bodies = nullptr;
  }

  const ParseOptions &Options;
  ErrorCollector &Errors;
  std::optional<DeferredBodies> Bodies;
};

class ParseAction : public ASTFrontendAction {
public:
  ParseAction(const Job &J, const ParseOptions &Options, TreeUser Use,
              ErrorCollector &Errors, bool &HadTree)
      : J(J), Options(Options), Use(Use), Errors(Errors), HadTree(HadTree) {}

private:
  bool BeginInvocation(CompilerInstance &Compiler) override {
    // A missing header should not stop templates from being instantiated.
    Compiler.getDiagnostics().setFatalsAsError(true);
    FrontendOptions &Frontend = Compiler.getFrontendOpts();
    Frontend.SkipFunctionBodies = Options.SkipsDeviceCode || !Options.ParsesAll;
    // Most files are parsed once, in a process that then ends.
    Frontend.DisableFree =
        !Options.SkipsDeviceCode && !Options.Side && !Options.Keywords.size();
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
                               !Options.Side);
    }
    return std::make_unique<BodySkipper>(Options, Errors);
  }

  void EndSourceFileAction() override {
    Errors.forgiveDeviceCode();
    Errors.Compiler = nullptr;
    // The analysis trusts less of a tree with errors, and one of them is ours.
    if (DiagnosticsEngine &Said = getCompilerInstance().getDiagnostics();
        isNvccDialect(J) && !Options.SkipsDeviceCode && !Errors.SawError)
      Said.Reset(/*soft=*/true);
    HadTree = getCompilerInstance().hasASTContext() && Arch;
    if (HadTree)
      Use(getCompilerInstance().getASTContext(), *Arch,
          Errors.result(/*AreFatal=*/false).Count);
  }

  const Job &J;
  const ParseOptions &Options;
  TreeUser Use;
  ErrorCollector &Errors;
  bool &HadTree;
  std::shared_ptr<ArchDependence> Arch;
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

static std::vector<std::string> commandFor(const Job &J,
                                           const ParseOptions &Options) {
  const Command &C = J.Translated;
  std::vector<std::string> Arguments =
      J.clangCommand(Options.Side ? *Options.Side : ArrayRef(C.Targets));
  // The project's own -U must come after it.
  if (C.Compiler == CompilerKind::Nvcc && Options.DefinesNvcc)
    Arguments.insert(Arguments.begin() + 1, "-D__NVCC__");
  if (C.Compiler == CompilerKind::Nvcc)
    llvm::append_range(
        Arguments,
        architectureMacros(C.Images, Options.Side
                                         ? imageFor(*Options.Side, C.Images)
                                         : nullptr));
  if (Options.Side)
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

ParseErrors launchcheck::parseFile(const Job &J, ParseOptions &Options,
                                   TreeUser Use) {
  // Code that one keyword mends may instantiate more that lacks another.
  constexpr unsigned MostRetries = 4;
  for (unsigned Retries = 0;; ++Retries) {
    ErrorCollector Errors(J, Options);
    bool HadTree = false, TriesAgain = false;
    auto UseUnlessMendable = [&](ASTContext &AST, const ArchDependence &Arch,
                                 bool HasErrors) {
      TriesAgain = Errors.NeedsFullParse ||
                   (isNvccDialect(J) && Retries < MostRetries &&
                    Errors.Keywords.size() > Options.Keywords.size());
      if (!TriesAgain)
        Use(AST, Arch, HasErrors);
    };
    runAction(J, Options,
              std::make_unique<ParseAction>(J, Options, UseUnlessMendable,
                                            Errors, HadTree),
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
