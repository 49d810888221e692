//===- SmartPointers.cpp - What unique_ptr and shared_ptr own -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The pointer is kept as the object's only known part. A member function with
// no model here writes another part or lets the object escape, and then the
// pointer is no longer known.
//
//===----------------------------------------------------------------------===//

#include "Models/Models.h"
#include "Source/KnownFunctions.h"
#include "Source/Libraries.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using namespace launchcheck;

/// The type that it owns, or null unless it is a smart pointer to one object
/// that runs no deleter of the program's.
static QualType ownedBy(const CXXRecordDecl *Class) {
  const auto *Instance =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class);
  StringRef Name = standardClassName(Instance);
  if (Name != "shared_ptr" &&
      (Name != "unique_ptr" ||
       standardClassName(
           Instance->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl()) !=
           "default_delete"))
    return {};
  QualType Owned = Instance->getTemplateArgs()[0].getAsType();
  return Owned->isArrayType() ? QualType() : Owned;
}

namespace {
/// The library's own expression that constructs an object from the arguments.
struct Construction {
  const CXXNewExpr *New = nullptr;
  const FunctionDecl *Within = nullptr;

  void find(const Stmt *S, const FunctionDecl *F, QualType Type,
            unsigned &Fuel) {
    if (!S || New)
      return;
    if (const auto *E = dyn_cast<CXXNewExpr>(S);
        E && !E->isArray() &&
        ASTContext::hasSameUnqualifiedType(E->getAllocatedType(), Type)) {
      *this = {E, F};
      return;
    }
    if (const auto *Call = dyn_cast<CallExpr>(S))
      enter(Call->getDirectCallee(), Type, Fuel);
    else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
      enter(Construct->getConstructor(), Type, Fuel);
    for (const Stmt *Child : S->children())
      find(Child, F, Type, Fuel);
  }

  /// Only a function with a pack can hand the arguments on.
  void enter(const FunctionDecl *F, QualType Type, unsigned &Fuel) {
    if (!F || !F->hasBody(F) || !isInLibrary(F) || !F->getPrimaryTemplate() ||
        !F->getPrimaryTemplate()->getTemplateParameters()->hasParameterPack() ||
        !Fuel)
      return;
    --Fuel;
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        find(Init->getInit(), F, Type, Fuel);
    find(F->getBody(), F, Type, Fuel);
  }
};

class SmartPointersModel : public Model {
  static const Term *holding(Environment &Env, const Term *Pointer) {
    return Env.Terms.update(Env.Terms.unknown(AggregateType, Origin::Computed),
                            Env.Terms.key(nullptr), Pointer);
  }

  /// Null unless the smart pointer at \p Address is as the model left it.
  static const Term *heldBy(Environment &Env, const Term *Address) {
    // shared_ptr's accessors are those of its bases.
    while (isa<MemberTerm>(Address) &&
           isa<KeyTerm>(cast<MemberTerm>(Address)->key()) &&
           isa_and_nonnull<RecordDecl>(
               cast<KeyTerm>(cast<MemberTerm>(Address)->key())->decl()))
      Address = cast<MemberTerm>(Address)->base();
    const auto *Value =
        isa<ObjectTerm>(Address)
            ? dyn_cast<UpdateTerm>(Env.load(Address, AggregateType))
            : nullptr;
    return Value && Value->key() == Env.Terms.key(nullptr) &&
                   Value->base()->is(Origin::Computed)
               ? Value->value()
               : nullptr;
  }

  const Term *call(Environment &Env, const CallExpr *Call,
                   ArrayRef<const Term *> Values) const override {
    if (!llvm::is_contained({"make_unique", "make_shared"},
                            standardName(Call->getDirectCallee())))
      return nullptr;
    QualType Owned = ownedBy(Call->getType()->getAsCXXRecordDecl());
    const CXXRecordDecl *Class =
        Owned.isNull() ? nullptr : Owned->getAsCXXRecordDecl();
    // A base may have its own operator new, or keep a pointer to the object.
    if (Owned.isNull() || (Class && Class->getNumBases()))
      return nullptr;
    Construction Found;
    unsigned Fuel = 32;
    Found.enter(Call->getDirectCallee(), Owned, Fuel);
    if (!Found.New ||
        (Found.New->getOperatorNew()->isDefined() &&
         !isInLibrary(Found.New->getOperatorNew()->getDefinition())))
      return nullptr;
    return holding(Env, Env.allocate(Found.New, Found.Within, Values));
  }

  const Term *callMethod(Environment &Env, const CallExpr *Call,
                         const Term *This,
                         ArrayRef<const Term *>) const override {
    const auto *Method = dyn_cast<CXXMethodDecl>(Call->getDirectCallee());
    if (!Method || !standardClassName(Method->getParent()).contains("_ptr"))
      return nullptr;
    bool GivesPointer = llvm::is_contained({OO_Arrow, OO_Star},
                                           Method->getOverloadedOperator()) ||
                        (Method->getIdentifier() && Method->getName() == "get");
    const Term *Pointer = GivesPointer || isa<CXXConversionDecl>(Method)
                              ? heldBy(Env, This)
                              : nullptr;
    return !Pointer || GivesPointer ? Pointer : Env.Terms.boolean(true);
  }

  bool construct(Environment &Env, const Term *Address,
                 const CXXConstructExpr *E) const override {
    const auto *Copied =
        E->getConstructor()->isCopyConstructor() &&
                !ownedBy(E->getConstructor()->getParent()).isNull()
            ? dyn_cast<DeclRefExpr>(E->getArg(0)->IgnoreImpCasts())
            : nullptr;
    // To evaluate a name does nothing, so the call can still be left to the
    // engine.
    const Term *Pointer = Copied ? heldBy(Env, Env.evaluate(Copied)) : nullptr;
    if (Pointer)
      Env.store(Address, holding(Env, Pointer));
    return Pointer;
  }

  void describeClass(const CXXRecordDecl *Class,
                     ClassTraits &Traits) const override {
    if (!ownedBy(Class).isNull())
      Traits.IsOwner = Traits.KeepsNoAddress = true;
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createSmartPointersModel() {
  return std::make_unique<SmartPointersModel>();
}
