//===- ArchValues.cpp - Values that vary by target ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/Libraries.h"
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

/// What \p D is a specialisation of, unless it is a kernel.
static const TemplateDecl *templateOf(const Decl *D) {
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D))
    return Class->getSpecializedTemplate();
  if (const auto *Variable = dyn_cast<VarTemplateSpecializationDecl>(D))
    return Variable->getSpecializedTemplate();
  const auto *F = dyn_cast<FunctionDecl>(D);
  return F && !F->hasAttr<CUDAGlobalAttr>() ? F->getPrimaryTemplate() : nullptr;
}

namespace {
/// Follows names to their declarations, up to a budget.
class ValueWalker : public ConstDynamicRecursiveASTVisitor {
public:
  ValueWalker(const ArchDependence &Arch, const FunctionDecl *Kernel)
      : Arch(Arch), Kernel(Kernel) {}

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
  bool VisitTemplateSpecializationType(
      const TemplateSpecializationType *T) override {
    return followTemplate(T->getTemplateName().getAsTemplateDecl());
  }
  bool VisitRecordType(const RecordType *T) override {
    return follow(T->getDecl()->getDefinitionOrSelf());
  }
  /// A kernel's own arguments are part of its name on every target. Those of
  /// other templates count where the template is named.
  bool TraverseSubstNonTypeTemplateParmExpr(
      const SubstNonTypeTemplateParmExpr *E) override {
    // A name has only the address of a variable or a function.
    return (E->isPRValue() && E->getType()->isIntegralOrEnumerationType()) ||
           TraverseStmt(E->getReplacement());
  }

  bool follow(const Decl *D) {
    if (const auto *F = dyn_cast<FunctionDecl>(D); F && F->isDefined())
      D = F->getDefinition();
    if (!Seen.insert(D).second)
      return true;
    Level = std::max(Level, ofAlternatives(D));
    for (const Decl *Scope = D; isa<NamedDecl>(Scope);
         Scope = cast<Decl>(Scope->getDeclContext()))
      if (!isFixedByKernel(Scope) && !followTemplate(templateOf(Scope)))
        return false;
    return add(D->getSourceRange()) && TraverseDecl(D);
  }

  Varies Level = Varies::Never;

private:
  /// Whether \p D is a class of traits in the kernel's name, which every target
  /// makes from the same arguments and the same template.
  bool isFixedByKernel(const Decl *D) const {
    const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D);
    const TemplateArgumentList *List =
        Class && Kernel ? Kernel->getTemplateSpecializationArgs() : nullptr;
    if (!List || Class->isExplicitSpecialization() ||
        Arch.mayHaveSkippedOtherNames())
      return false;
    const ClassTemplateDecl *Template = Class->getSpecializedTemplate();
    SmallVector<ClassTemplatePartialSpecializationDecl *> Partial;
    Template->getPartialSpecializations(Partial);
    return Partial.empty() && !Template->getCanonicalDecl()->isFromASTFile() &&
           Arch.ofSkippedName(Template->getIdentifier()) == Varies::Never &&
           llvm::any_of(List->asArray(), [&](const TemplateArgument &Each) {
             return Each.getKind() == TemplateArgument::Type &&
                    declaresSameEntity(Each.getAsType()->getAsCXXRecordDecl(),
                                       Class);
           });
  }

  /// An argument can come by a default, a base or a partial specialisation, so
  /// anything that varies in the user's code may reach it.
  bool followTemplate(const TemplateDecl *Template) {
    if (!Template || !Seen.insert(Template).second)
      return true;
    Level = std::max(Level, Arch.ofUserCode());
    return llvm::all_of(
        *Template->getTemplateParameters(),
        [&](const NamedDecl *Parameter) { return TraverseDecl(Parameter); });
  }

  /// Whether another parse could find another declaration by this name.
  Varies ofAlternatives(const Decl *D) const {
    const auto *F = dyn_cast<FunctionDecl>(D);
    Varies Result = F && isOverloadedBySide(F) ? Varies::BetweenHostAndDevice
                                               : Varies::Never;
    if (F)
      Result = std::max(Result, Arch.ofSkippedName(F->getIdentifier()));
    for (; isa<NamedDecl>(D); D = cast<Decl>(D->getDeclContext())) {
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
  const FunctionDecl *Kernel;
  llvm::SmallPtrSet<const Decl *, 8> Seen;
  unsigned Steps = 0;
};

/// Follows names only to what the compiler evaluates or lays out.
class TextWalker : public ConstDynamicRecursiveASTVisitor {
public:
  explicit TextWalker(const ArchDependence &Arch) : Arch(Arch) {}

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    return followValue(E->getDecl());
  }
  bool VisitMemberExpr(const MemberExpr *E) override {
    return followValue(E->getMemberDecl());
  }
  bool VisitTypedefType(const TypedefType *T) override {
    return follow(T->getDecl());
  }
  bool VisitTagType(const TagType *T) override {
    return follow(T->getDecl()->getDefinitionOrSelf());
  }
  bool VisitTemplateSpecializationType(
      const TemplateSpecializationType *T) override {
    const TagDecl *Class = T->getAsTagDecl();
    return !Class || follow(Class);
  }

  bool follow(const Decl *D) {
    if (!Seen.insert(D).second || isInLibrary(D))
      return true;
    Level = Arch.of(D->getSourceRange());
    return Level == Varies::Never && TraverseDecl(D);
  }

  Varies Level = Varies::Never;

private:
  bool followValue(const ValueDecl *D) {
    if (const auto *F = dyn_cast<FunctionDecl>(D))
      return !F->isConstexpr() || !F->isDefined() || follow(F->getDefinition());
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (const VarDecl *Initialized =
            Variable ? Variable->getInitializingDeclaration() : nullptr)
      D = Initialized;
    return (Variable && Variable->hasLocalStorage()) || follow(D);
  }

  const ArchDependence &Arch;
  llvm::SmallPtrSet<const Decl *, 8> Seen;
};
} // namespace

Varies ArchDependence::ofWritten(const FunctionDecl *Definition) const {
  if (ofUserCode() == Varies::Never || isInLibrary(Definition))
    return of(Definition->getSourceRange());
  TextWalker Walker(*this);
  Walker.follow(Definition);
  return Walker.Level;
}

Varies ArchDependence::ofValue(const Stmt *S,
                               const FunctionDecl *Kernel) const {
  ValueWalker Walker(*this, Kernel);
  Walker.TraverseStmt(S);
  return Walker.Level;
}

Varies ArchDependence::ofValue(const Decl *D) const {
  ValueWalker Walker(*this, /*Kernel=*/nullptr);
  Walker.follow(D);
  return Walker.Level;
}
