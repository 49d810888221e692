//===- Parse.cpp - Parses or preprocesses one file ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Parse.h"
#include "OpenParse.h"
#include "clang/Frontend/FrontendActions.h"

using namespace clang;
using namespace launchcheck;

namespace {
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

ParseErrors launchcheck::parseFile(const Job &J, ParseOptions &Options,
                                   HeadStart Start, TreeUser Use) {
  if (Start.Parse && Start.Parse->finish(J.File, *Start.OfFile, Use))
    return {0, {}, {}, {}, /*AreFatal=*/false};
  // Code that one keyword mends may instantiate more that lacks another.
  constexpr unsigned MostRetries = 4;
  for (unsigned Retries = 0;; ++Retries) {
    ErrorCollector Errors(J, Options);
    bool HadTree = false, TriesAgain = false;
    auto UseUnlessMendable = [&](ASTContext &AST, const ArchDependence &Arch,
                                 ArrayRef<Place> Failed) {
      HadTree = true;
      TriesAgain = Errors.NeedsFullParse ||
                   (J.Translated.isNvccDialect() && Retries < MostRetries &&
                    Errors.Keywords.size() > Options.Keywords.size());
      if (!TriesAgain)
        Use(AST, Arch, Failed);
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
