//===- Containers.cpp - Standard classes that hold values -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Models/Models.h"
#include "Source/KnownFunctions.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;
using namespace launchcheck;

/// Whether loops that do not change its elements are a local's only uses.
static bool isOnlyIterated(const VarDecl *Variable) {
  struct Finder : ConstDynamicRecursiveASTVisitor {
    const VarDecl *Variable;
    bool TraverseCXXForRangeStmt(const CXXForRangeStmt *For) override {
      QualType Element = For->getLoopVariable()->getType();
      bool OnlyReads = isa_and_nonnull<DeclRefExpr>(For->getRangeInit()) &&
                       (!Element->isReferenceType() ||
                        Element->getPointeeType().isConstQualified());
      return TraverseStmt(For->getInit()) &&
             (OnlyReads || TraverseStmt(For->getRangeInit())) &&
             TraverseStmt(For->getBody());
    }
    bool VisitDeclRefExpr(const DeclRefExpr *Name) override {
      return Name->getDecl() != Variable;
    }
  } Visitor;
  Visitor.Variable = Variable;
  const auto *Function = dyn_cast<FunctionDecl>(Variable->getDeclContext());
  return Function && Visitor.TraverseStmt(Function->getBody());
}

static const InitListExpr *listOf(const Expr *Range) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(Range)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    if (!Variable || isa<ParmVarDecl>(Variable) || !Variable->getInit() ||
        (!Variable->getType().isConstQualified() && !isOnlyIterated(Variable)))
      return nullptr;
    Range = Variable->getInit();
  }
  const auto *Vector = dyn_cast<CXXConstructExpr>(Range->IgnoreImplicit());
  const auto *List =
      Vector && Vector->getNumArgs()
          ? dyn_cast<CXXStdInitializerListExpr>(Vector->getArg(0))
          : nullptr;
  return List ? dyn_cast<InitListExpr>(List->getSubExpr()->IgnoreImplicit())
              : nullptr;
}

static bool holdsOnlyPlainValues(const CXXRecordDecl *Tuple) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Tuple);
  return Instance &&
         Instance->getTemplateArgs()[0].getKind() == TemplateArgument::Pack &&
         llvm::all_of(Instance->getTemplateArgs()[0].pack_elements(),
                      [&](const TemplateArgument &Element) {
                        return Element.getKind() == TemplateArgument::Type &&
                               (Element.getAsType()->isReferenceType() ||
                                Element.getAsType().isTriviallyCopyableType(
                                    Tuple->getASTContext()));
                      });
}

namespace {
class ContainersModel : public Model {
  /// Tuners list their sizes in a std::vector, whose heap is not modelled.
  const InitListExpr *itemsOf(const Expr *Range) const override {
    return standardClassName(Range->getType()->getAsCXXRecordDecl()) == "vector"
               ? listOf(Range)
               : nullptr;
  }

  void describeFunction(const FunctionDecl *F,
                        FunctionTraits &Traits) const override {
    // This also finds their bases, such as _Tuple_impl.
    StringRef Class =
        standardClassName(dyn_cast<CXXRecordDecl>(F->getDeclContext()));
    for (StringRef Name : {"pair", "tuple", "optional"})
      Traits.CarriesValues |= Class.contains_insensitive(Name);
    if (F->getIdentifier() && F->getName() == "empty")
      Traits.Result = FunctionTraits::Returns::Rarity;
    if (!Class.empty() && Class != "array" && F->getIdentifier() &&
        llvm::is_contained({"at", "substr"}, F->getName()))
      Traits.IsOpaque = Traits.ChecksArguments = true;
  }

  void describeClass(const CXXRecordDecl *Class,
                     ClassTraits &Traits) const override {
    StringRef Name = standardClassName(Class);
    Traits.IsSelfContained |=
        llvm::is_contained({"vector", "basic_string", "unique_ptr",
                            "shared_ptr", "map", "unordered_map"},
                           Name);
    Traits.KeepsNoAddress |= Name == "tuple" && holdsOnlyPlainValues(Class);
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createContainersModel() {
  return std::make_unique<ContainersModel>();
}
