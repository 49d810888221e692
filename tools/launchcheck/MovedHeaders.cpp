//===- MovedHeaders.cpp - Code that a header was moved above --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MovedHeaders.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace launchcheck;

namespace {
/// Each step returns false once it has found something.
class MoveFinder : public DynamicRecursiveASTVisitor {
public:
  MoveFinder(const SourceManager &SM, const MovedHeaders &Moved)
      : SM(SM), Moved(Moved) {}

  bool isUsers(const Decl *D) const {
    return Moved.UserFiles.contains(fileOf(D));
  }

private:
  FileID fileOf(const Decl *D) const {
    return SM.getFileID(SM.getExpansionLoc(D->getLocation()));
  }

  /// Whether \p D belongs after \p Loc.
  bool isMovedAbove(const Decl *D, SourceLocation Loc) const {
    return !D->isImplicit() && !isUsers(D->getCanonicalDecl()) &&
           llvm::all_of(D->redecls(), [&](const Decl *Each) {
             SourceLocation Place = Moved.Places.lookup(fileOf(Each));
             if (isUsers(Each))
               Place = Each->getLocation();
             return Place.isValid() && SM.isBeforeInTranslationUnit(Loc, Place);
           });
  }

  /// A template can ask whether a class is complete.
  bool isCompletedAbove(QualType Type, SourceLocation Loc) const {
    const CXXRecordDecl *Class =
        Type->getPointeeOrArrayElementType()->getAsCXXRecordDecl();
    if (const auto *Instance =
            dyn_cast_if_present<ClassTemplateSpecializationDecl>(Class);
        Instance && !Instance->isExplicitSpecialization())
      Class = Instance->getSpecializedTemplate()->getTemplatedDecl();
    const Decl *Definition = Class ? Class->getDefinition() : nullptr;
    SourceLocation Place =
        Definition ? Moved.Places.lookup(fileOf(Definition)) : SourceLocation();
    return Place.isValid() && SM.isBeforeInTranslationUnit(Loc, Place);
  }

  bool VisitTypeLoc(TypeLoc Type) override {
    return Type.getBeginLoc().isInvalid() ||
           !isCompletedAbove(Type.getType(), Type.getBeginLoc());
  }

  bool VisitDeclRefExpr(DeclRefExpr *E) override {
    return !isMovedAbove(E->getFoundDecl(), E->getLocation());
  }

  bool VisitTagTypeLoc(TagTypeLoc Type) override {
    return !isMovedAbove(Type.getDecl(), Type.getNameLoc());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Type) override {
    return !isMovedAbove(Type.getDecl(), Type.getNameLoc());
  }
  bool VisitTemplateSpecializationTypeLoc(
      TemplateSpecializationTypeLoc Type) override {
    const TemplateDecl *Template =
        Type.getTypePtr()->getTemplateName().getAsTemplateDecl();
    return !Template || !isMovedAbove(Template, Type.getTemplateNameLoc());
  }

  /// A template's call does not see a later overload, but by its arguments.
  bool VisitUnresolvedLookupExpr(UnresolvedLookupExpr *E) override {
    return !E->getName().isIdentifier() ||
           llvm::none_of(E->decls(), [&](const Decl *D) {
             return isMovedAbove(D, E->getNameLoc());
           });
  }

  bool VisitClassTemplatePartialSpecializationDecl(
      ClassTemplatePartialSpecializationDecl *D) override {
    return isUsers(D->getSpecializedTemplate()->getCanonicalDecl());
  }
  bool VisitVarTemplatePartialSpecializationDecl(
      VarTemplatePartialSpecializationDecl *D) override {
    return isUsers(D->getSpecializedTemplate()->getCanonicalDecl());
  }

  /// Any other function matters only in a body, and DeferredBodies sees that.
  bool VisitFunctionDecl(FunctionDecl *F) override {
    const DeclContext *Scope = F->getDeclContext()->getRedeclContext();
    return !F->isConstexpr() || !Scope->isFileContext() ||
           llvm::all_of(Scope->lookup(F->getDeclName()),
                        [&](const Decl *Other) { return isUsers(Other); });
  }

  const SourceManager &SM;
  const MovedHeaders &Moved;
};
} // namespace

bool launchcheck::noticesMove(ASTContext &AST, const MovedHeaders &Moved) {
  if (Moved.Places.empty())
    return false;
  const SourceManager &SM = AST.getSourceManager();
  BeforeThanCompare<SourceLocation> IsBefore(AST.getSourceManager());
  SourceLocation Last =
      *llvm::max_element(llvm::make_second_range(Moved.Places), IsBefore);
  MoveFinder Finder(SM, Moved);
  return llvm::any_of(AST.getTranslationUnitDecl()->decls(), [&](Decl *D) {
    return Finder.isUsers(D) && IsBefore(D->getLocation(), Last) &&
           !Finder.TraverseDecl(D);
  });
}
