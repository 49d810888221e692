//===- MissingKeywords.cpp - Keywords that nvcc does without --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MissingKeywords.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;
using namespace launchcheck;

std::optional<MissingKeywords::Place>
MissingKeywords::placeOf(SourceLocation Loc, const SourceManager &SM) {
  auto [Id, Offset] = SM.getDecomposedSpellingLoc(Loc);
  OptionalFileEntryRef File = SM.getFileEntryRefForID(Id);
  return File ? std::optional(Place(File->getUniqueID(), Offset))
              : std::nullopt;
}

void MissingKeywords::learn(const Diagnostic &Error,
                            const LangOptions &Language) {
  bool NeedsTypename = Error.getID() == diag::err_typename_missing;
  if (Error.getLocation().isInvalid() ||
      (!NeedsTypename && !llvm::is_contained<unsigned>(
                             {diag::err_bound_member_function,
                              diag::err_missing_dependent_template_keyword,
                              diag::err_template_kw_missing},
                             Error.getID())))
    return;
  const SourceManager &SM = Error.getSourceManager();
  SourceLocation Name = SM.getSpellingLoc(Error.getLocation());
  std::optional<Token> Before = Lexer::findPreviousToken(
                           Name, SM, Language, /*IncludeComments=*/false),
                       Next = Lexer::findNextToken(Name, SM, Language);
  if (!Before || !Next ||
      (!NeedsTypename &&
       (!Before->isOneOf(tok::period, tok::arrow, tok::coloncolon) ||
        Next->isNot(tok::less))))
    return;
  std::optional<Place> Where = placeOf(Before->getLocation(), SM);
  if (!Where)
    return;
  auto It = llvm::lower_bound(After, std::pair(*Where, tok::unknown));
  if (It == After.end() || It->first != *Where)
    After.emplace(It, *Where,
                  NeedsTypename ? tok::kw_typename : tok::kw_template);
}

void MissingKeywords::supply(Preprocessor &PP) const {
  if (After.empty())
    return;
  PP.setTokenWatcher([this, &PP](const Token &Last) {
    std::optional<Place> Where =
        Last.isAnnotation() || Last.getLocation().isInvalid()
            ? std::nullopt
            : placeOf(Last.getLocation(), PP.getSourceManager());
    if (!Where)
      return;
    auto It = llvm::lower_bound(After, std::pair(*Where, tok::unknown));
    if (It == After.end() || It->first != *Where)
      return;
    auto Keyword = std::make_unique<Token[]>(1);
    Keyword[0].startToken();
    Keyword[0].setKind(It->second);
    Keyword[0].setLocation(Last.getLocation());
    Keyword[0].setIdentifierInfo(
        PP.getIdentifierInfo(tok::getKeywordSpelling(It->second)));
    PP.EnterTokenStream(std::move(Keyword), 1, /*DisableMacroExpansion=*/true,
                        /*IsReinject=*/true);
  });
}
