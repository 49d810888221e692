//===- DeferredBodies.cpp - Parses a library's bodies on use --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeferredBodies.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Parse/Parser.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace launchcheck;

/// Copies the body that starts with \p First, and any initializers before it.
static bool peekAtBody(Preprocessor &PP, const Token &First,
                       CachedTokens &Out) {
  bool IsInBody = First.is(tok::l_brace);
  Out.push_back(First);
  for (int Depth = IsInBody; !IsInBody || Depth;) {
    Token Next = PP.LookAhead(Out.size() - 1);
    if (Next.is(tok::eof) || Depth < 0 || (!Depth && Next.is(tok::semi)))
      return false;
    // An initializer's brace follows a name.
    IsInBody |= !Depth && Next.is(tok::l_brace) &&
                Out.back().isOneOf(tok::r_paren, tok::r_brace, tok::ellipsis);
    Depth += Next.isOneOf(tok::l_brace, tok::l_paren) -
             Next.isOneOf(tok::r_brace, tok::r_paren);
    Out.push_back(Next);
  }
  return true;
}

/// Whether the function matters only if this file uses it.
static bool isEmittedOnUse(const FunctionDecl *F) {
  return (F->isInlined() || F->isTemplated() ||
          F->getStorageClass() == SC_Static) &&
         !F->hasAttr<UsedAttr>() && !F->hasAttr<ConstructorAttr>() &&
         !F->hasAttr<DestructorAttr>();
}

bool DeferredBodies::defer(Decl *D) {
  FunctionDecl *F = D->getAsFunction();
  Preprocessor &PP = S.getPreprocessor();
  // This is the only way from the front end's hooks to the parser.
  const Token &First =
      static_cast<Parser *>(PP.getCodeCompletionHandler())->getCurToken();
  CachedTokens Body;
  if (!F || F->isInvalidDecl() || !isEmittedOnUse(F) ||
      F->isLateTemplateParsed() ||
      F->getParentFunctionOrMethod(/*LexicalParent=*/true) ||
      !First.isOneOf(tok::l_brace, tok::colon) ||
      !isInLibrary(F->getLocation()) || !peekAtBody(PP, First, Body))
    return false;
  // The late parse starts the definition again, which adds these.
  for (ParmVarDecl *Parameter : F->parameters())
    if (F->containsDecl(Parameter))
      F->removeDecl(Parameter);
  S.MarkAsLateParsedTemplate(F, D, Body);
  Deferred.push_back(F);
  return true;
}

void DeferredBodies::markSkipped() {
  // Clang would not instantiate a body that it takes for skipped.
  for (; Marked < Deferred.size(); ++Marked)
    Deferred[Marked]->setHasSkippedBody(false);
}

void DeferredBodies::parseUsed() {
  llvm::SaveAndRestore Reopened(S.TUScope, S.getCurScope());
  for (bool HasParsed = true; std::exchange(HasParsed, false);) {
    for (FunctionDecl *F : Deferred)
      if (F->isLateTemplateParsed() && !F->isTemplated() && F->isUsed()) {
        S.LateTemplateParser(S.OpaqueParser, *S.LateParsedTemplateMap[F]);
        F->setLateTemplateParsed(false);
        HasParsed = true;
      }
    S.DefineUsedVTables();
    S.PerformPendingInstantiations();
  }
  for (FunctionDecl *F : Deferred)
    if (F->isLateTemplateParsed()) {
      F->setLateTemplateParsed(false);
      F->setHasSkippedBody();
    }
}

namespace {
struct NameFinder : DynamicRecursiveASTVisitor {
  explicit NameFinder(llvm::function_ref<bool(const Decl *)> Matches)
      : Matches(Matches) {}
  bool VisitDeclRefExpr(DeclRefExpr *E) override {
    return !Matches(E->getDecl());
  }
  bool VisitUnresolvedLookupExpr(UnresolvedLookupExpr *E) override {
    return llvm::none_of(E->decls(), Matches);
  }
  llvm::function_ref<bool(const Decl *)> Matches;
};
} // namespace

bool DeferredBodies::sawLaterDeclaration() const {
  return llvm::any_of(Deferred, [&](FunctionDecl *F) {
    auto IsLater = [&](const Decl *Named) {
      SourceLocation Loc = Named->getCanonicalDecl()->getLocation();
      return Users.holds(Loc) && S.getSourceManager().isBeforeInTranslationUnit(
                                     F->getLocation(), Loc);
    };
    return !F->hasSkippedBody() && !NameFinder(IsLater).TraverseDecl(F);
  });
}
