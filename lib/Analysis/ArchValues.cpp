//===- ArchValues.cpp - Values that vary by target ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Analysis/ArchDependence.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace launchcheck;

/// Clang lets the host and the device each have their own.
static bool isOverloadedBySide(const FunctionDecl *F) {
  auto Sides = [](const FunctionDecl *Any) {
    return std::pair(Any->hasAttr<CUDAHostAttr>() ||
                         !Any->hasAttr<CUDADeviceAttr>(),
                     Any->hasAttr<CUDADeviceAttr>());
  };
  return llvm::any_of(
      F->getDeclContext()->getRedeclContext()->lookup(F->getDeclName()),
      [&](const NamedDecl *Other) {
        return Other->getAsFunction() &&
               Sides(Other->getAsFunction()) != Sides(F);
      });
}

namespace {
/// Follows names to their declarations, up to a budget.
class ValueWalker : public ConstDynamicRecursiveASTVisitor {
public:
  explicit ValueWalker(const ArchDependence &Arch) : Arch(Arch) {}

  bool VisitStmt(const Stmt *S) override { return add(S->getSourceRange()); }
  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    NestedNameSpecifier Qualifier = E->getQualifier();
    return follow(E->getDecl()) && add(E->getFoundDecl()->getSourceRange()) &&
           (Qualifier.getKind() != NestedNameSpecifier::Kind::Namespace ||
            !isa<NamespaceAliasDecl>(
                Qualifier.getAsNamespaceAndPrefix().Namespace) ||
            add(Qualifier.getAsNamespaceAndPrefix()
                    .Namespace->getSourceRange()));
  }
  bool VisitMemberExpr(const MemberExpr *E) override {
    return follow(E->getMemberDecl());
  }
  bool VisitTypedefType(const TypedefType *T) override {
    return follow(T->getDecl());
  }
  bool VisitRecordType(const RecordType *T) override {
    return follow(T->getDecl()->getDefinitionOrSelf());
  }
  /// A template's arguments are part of the kernel's name on every target.
  bool TraverseSubstNonTypeTemplateParmExpr(
      const SubstNonTypeTemplateParmExpr *) override {
    return true;
  }

  bool follow(const Decl *D) {
    if (const auto *F = dyn_cast<FunctionDecl>(D); F && F->isDefined())
      D = F->getDefinition();
    if (!Seen.insert(D).second)
      return true;
    Level = std::max(Level, ofAlternatives(D));
    return add(D->getSourceRange()) && TraverseDecl(D);
  }

  Varies Level = Varies::Never;

private:
  /// Whether another parse could find another declaration by this name.
  Varies ofAlternatives(const Decl *D) const {
    const auto *F = dyn_cast<FunctionDecl>(D);
    Varies Result = F && isOverloadedBySide(F) ? Varies::BetweenHostAndDevice
                                               : Varies::Never;
    for (; isa<NamedDecl>(D); D = cast<Decl>(D->getDeclContext())) {
      if (D == F ||
          isa<ClassTemplateSpecializationDecl, VarTemplateSpecializationDecl>(
              D))
        Result = std::max(
            Result, Arch.ofSkippedName(cast<NamedDecl>(D)->getIdentifier()));
      if (const auto *Space = dyn_cast<NamespaceDecl>(D))
        for (const UsingDirectiveDecl *Using :
             Space->getParent()->using_directives())
          if (declaresSameEntity(Using->getNominatedNamespace(), Space))
            Result = std::max(Result, Arch.of(Using->getSourceRange()));
    }
    return Result;
  }

  bool add(SourceRange Range) {
    constexpr unsigned Budget = 1000;
    Level = ++Steps > Budget ? Varies::BetweenTargets
                             : std::max(Level, Arch.of(Range));
    return Level != Varies::BetweenTargets;
  }

  const ArchDependence &Arch;
  llvm::SmallPtrSet<const Decl *, 8> Seen;
  unsigned Steps = 0;
};
} // namespace

Varies ArchDependence::ofValue(const Stmt *S) const {
  ValueWalker Walker(*this);
  Walker.TraverseStmt(S);
  return Walker.Level;
}

Varies ArchDependence::ofValue(const Decl *D) const {
  ValueWalker Walker(*this);
  Walker.follow(D);
  return Walker.Level;
}
