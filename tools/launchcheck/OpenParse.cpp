//===- OpenParse.cpp - A parse that waits for its file --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenParse.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"

using namespace clang;
using namespace launchcheck;

namespace {
/// Its main file is empty. The headers, and then the real file, are put on top
/// of the predefined macros, while the parser waits at the end of those.
class OpenAction final : public ParseAction, public OpenParse {
public:
  OpenAction(const Job &J, ErrorCollector &Errors,
             llvm::function_ref<void(OpenParse &)> WhenOpen)
      : ParseAction(J, J.How, nullptr, Errors), WhenOpen(WhenOpen) {}

  bool include(ArrayRef<Outline::Header> Headers,
               const Outline::Macros &Settings) override {
    return llvm::all_of(Headers, [&](const Outline::Header &Each) {
      std::string Text = "#include " + Each.Spelling + '\n';
      for (const auto &[Name, Definition] : Settings)
        if (!Each.IsUsers)
          Text = withMacroRestored(Name, Twine("#define ") + Definition + "\n" +
                                             Text);
      // Clang sorts the places in a text of this name before the main file.
      FileID Id = sources().createFileID(
          llvm::MemoryBuffer::getMemBufferCopy(Text + Pause, "<built-in>"));
      if (Each.IsUsers)
        Libraries->exclude(Id);
      return !preprocessor().EnterSourceFile(Id, nullptr, {}) &&
             parseToEndOf(Id);
    });
  }

  std::optional<Outline> outline(const std::string &File) override {
    if (!enterMainFile(File))
      return std::nullopt;
    preprocessor().LexTokensUntilEOF();
    return Errors.empty() ? std::optional(Recorder->outline()) : std::nullopt;
  }

  bool finish(const std::string &File, const Outline &Own,
              TreeUser User) override {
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
} // namespace

void OpenParse::open(const Job &J, llvm::function_ref<void(OpenParse &)> Use) {
  Job Empty = J;
  Empty.File = "/dev/null";
  ErrorCollector Errors(Empty, J.How);
  runAction(Empty, J.How, std::make_unique<OpenAction>(Empty, Errors, Use),
            Errors);
}
