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

static bool isPacking(const Sema &S) {
  return S.AlignPackStack.CurrentValue != S.AlignPackStack.DefaultValue;
}

bool DeferredBodies::defer(Decl *D) {
  FunctionDecl *F = D->getAsFunction();
  Preprocessor &PP = S.getPreprocessor();
  // This is the only way from the front end's hooks to the parser.
  const Token &First =
      static_cast<Parser *>(PP.getCodeCompletionHandler())->getCurToken();
  CachedTokens Body;
  if (!F || F->isInvalidDecl() || !isEmittedOnUse(F) ||
      F->isLateTemplateParsed() || isPacking(S) ||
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

void DeferredBodies::noteDeclarations(DeclGroupRef Group) {
  for (Decl *D : Group)
    if (auto *F = dyn_cast<FunctionDecl>(D);
        F && F->isTemplateInstantiation() && isInLibrary(F->getLocation()))
      Instantiated.push_back(F);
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

/// Stops at a use of a declaration that the body could not see in its place.
class DeferredBodies::LaterUseFinder : public DynamicRecursiveASTVisitor {
public:
  explicit LaterUseFinder(const DeferredBodies &Owner) : Owner(Owner) {
    for (const UsingDirectiveDecl *Using :
         Owner.S.Context.getTranslationUnitDecl()->using_directives())
      if (!Owner.Libraries.hold(Using->getLocation()))
        Opened.push_back(Using);
  }

  bool isIn(FunctionDecl *F) {
    Within = F;
    return !TraverseDecl(F);
  }

  /// A template's call has these among its candidates. That does no harm
  /// unless an instantiation chooses one.
  llvm::SmallPtrSet<const Decl *, 8> Candidates;

private:
  bool VisitUnresolvedLookupExpr(UnresolvedLookupExpr *E) override {
    for (const NamedDecl *Found : E->decls()) {
      if (!isLater(Found, E->getQualifierLoc()))
        continue;
      const FunctionDecl *F = Found->getUnderlyingDecl()->getAsFunction();
      if (!F)
        return false;
      Candidates.insert(F->getCanonicalDecl());
    }
    return true;
  }

  bool VisitCallExpr(CallExpr *Call) override {
    LastCall = Call;
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *E) override {
    if (!Within->isTemplateInstantiation())
      return !isLater(E->getFoundDecl(), E->getQualifierLoc());
    const FunctionDecl *F = E->getDecl()->getAsFunction();
    if (F && F->getPrimaryTemplate())
      F = F->getPrimaryTemplate()->getTemplatedDecl();
    return !F || !Candidates.contains(F->getCanonicalDecl()) ||
           !isLater(E->getFoundDecl(), E->getQualifierLoc()) ||
           isFoundByArguments(E, F);
  }

  bool isLater(const Decl *Named, NestedNameSpecifierLoc Qualifier) const {
    const Decl *First = Named->getCanonicalDecl();
    const DeclContext *Scope = First->getDeclContext()->getRedeclContext();
    // A built-in function is declared where it is first used.
    if (!Scope->isFileContext() || First->isLocalExternDecl() ||
        (First->isImplicit() && isa<FunctionDecl>(First)))
      return false;
    return isUsersAndFollows(First) ||
           (!Qualifier && llvm::any_of(Opened, [&](const auto *Using) {
             const NamespaceDecl *Space = Using->getNominatedNamespace();
             return Space->InEnclosingNamespaceSetOf(Scope) &&
                    !Space->Encloses(Within->getDeclContext()) &&
                    isUsersAndFollows(Using);
           }));
  }

  bool isUsersAndFollows(const Decl *D) const {
    return !Owner.Libraries.hold(D->getLocation()) &&
           Owner.S.getSourceManager().isBeforeInTranslationUnit(
               Within->getLocation(), D->getLocation());
  }

  /// Such a lookup sees later declarations in any case.
  bool isFoundByArguments(const DeclRefExpr *Name, const FunctionDecl *F) {
    if (!LastCall || LastCall->getCallee()->IgnoreImpCasts() != Name ||
        Name->hasQualifier())
      return false;
    SmallVector<Expr *> Arguments;
    for (Expr *Each : LastCall->arguments())
      if (!Each->isDefaultArgument())
        Arguments.push_back(Each->IgnoreUnlessSpelledInSource());
    Sema::AssociatedNamespaceSet Namespaces;
    Sema::AssociatedClassSet Classes;
    Owner.S.FindAssociatedClassesAndNamespaces(Name->getLocation(), Arguments,
                                               Namespaces, Classes);
    return llvm::any_of(Namespaces, [&](const DeclContext *Home) {
      return Home->Equals(F->getEnclosingNamespaceContext());
    });
  }

  const DeferredBodies &Owner;
  /// The user's directives at file scope.
  SmallVector<const UsingDirectiveDecl *> Opened;
  const FunctionDecl *Within = nullptr;
  CallExpr *LastCall = nullptr;
};

bool DeferredBodies::usesLaterDeclaration() const {
  LaterUseFinder Finder(*this);
  auto HasUse = [&](FunctionDecl *F) {
    return !F->hasSkippedBody() && Finder.isIn(F);
  };
  return isPacking(S) || llvm::any_of(Deferred, HasUse) ||
         (!Finder.Candidates.empty() && llvm::any_of(Instantiated, HasUse));
}
