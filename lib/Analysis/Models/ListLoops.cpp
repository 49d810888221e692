//===- ListLoops.cpp - Loops over a vector of constants -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Tuners list their sizes in a std::vector, whose heap is not modelled.
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/Support/SaveAndRestore.h"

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

bool Interpreter::executeListLoop(const CXXForRangeStmt *For) {
  const Expr *Range = For->getRangeInit();
  const CXXRecordDecl *Record = Range && !Range->containsErrors()
                                    ? Range->getType()->getAsCXXRecordDecl()
                                    : nullptr;
  if (For->getInit() || !Record || !Record->isInStdNamespace() ||
      Record->getName() != "vector")
    return false;
  const InitListExpr *List = listOf(Range);
  const VarDecl *Element = For->getLoopVariable();
  if (!List || List->getNumInits() > budget::ArrayElements ||
      isa<DecompositionDecl>(Element) ||
      !llvm::all_of(List->inits(), [&](const Expr *Item) {
        return AST.hasSameUnqualifiedType(
                   Item->getType(), Element->getType().getNonReferenceType()) &&
               !Item->isValueDependent() &&
               Item->getType().isTriviallyCopyableType(AST) &&
               Item->isEvaluatable(AST);
      }))
    return false;

  llvm::SaveAndRestore InLoop(LoopDepth, LoopDepth + 1);
  const Path *Entry = S.Reached;
  size_t Departures = departures();
  States Exits;
  for (const Expr *Item : List->inits()) {
    const Term *Address =
        newObject(Terms.unknown(typeOf(Item), Origin::Uninitialized));
    initialize(Address, Item, Element);
    Current->Variables[Element] = Address;
    iterate({For, nullptr, nullptr, nullptr, For->getBody(), nullptr}, Exits);
  }
  rejoin(Exits, Entry, Departures);
  return true;
}
