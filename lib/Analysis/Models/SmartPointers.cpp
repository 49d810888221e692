//===- SmartPointers.cpp - What unique_ptr and shared_ptr own -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The pointer is kept in the library's own field for it, and all else is
// unknown. Library code with no model here then copies it, or lets it escape,
// as it would any other.
//
//===----------------------------------------------------------------------===//

#include "Models/Models.h"
#include "Source/Callees.h"
#include "Source/KnownFunctions.h"
#include "Source/Libraries.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using namespace launchcheck;

static bool onlyDeletes(const CXXRecordDecl *Deleter) {
  return standardClassName(Deleter) == "default_delete" &&
         isFromPrimaryTemplate(Deleter) && !hasSpecializedCall(Deleter);
}

/// The type that it owns, or null unless it is a smart pointer to one object
/// that runs no deleter of the program's.
static QualType ownedBy(const CXXRecordDecl *Class) {
  const auto *Instance =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class);
  StringRef Name = standardClassName(Instance);
  if (Name != "shared_ptr" &&
      (Name != "unique_ptr" ||
       !onlyDeletes(
           Instance->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl())))
    return {};
  QualType Owned = Instance->getTemplateArgs()[0].getAsType();
  return Owned->isArrayType() ? QualType() : Owned;
}

/// A base may have its own operator new, or keep a pointer to the object.
static bool hasBases(QualType Owned) {
  const CXXRecordDecl *Class = Owned->getAsCXXRecordDecl();
  return Class && (!Class->hasDefinition() || Class->getNumBases());
}

static bool isFactory(const FunctionDecl *F) {
  return llvm::is_contained({"make_unique", "make_shared"}, standardName(F));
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

/// The bases and fields from a smart pointer down to the pointer that it holds.
struct Slot {
  /// Empty unless \p Class is a smart pointer with such a field.
  explicit Slot(const CXXRecordDecl *Class) {
    if (QualType Owned = ownedBy(Class); !Owned.isNull())
      find(Class, Owned);
  }

  const Term *in(Environment &Env, const Term *Address) const {
    for (auto Step : llvm::reverse(Steps))
      Address = isa<const Type *>(Step)
                    ? Env.baseOf(Address, cast<const Type *>(Step))
                    : Env.fieldOf(Address, cast<const FieldDecl *>(Step));
    return Address;
  }

  /// A value of the smart pointer.
  const Term *holding(Environment &Env, const Term *Pointer) const {
    const Term *Made =
        Env.newObject(Env.Terms.unknown(AggregateType, Origin::Computed));
    Env.store(in(Env, Made), Pointer);
    return Env.load(Made, AggregateType);
  }

  /// The innermost first.
  SmallVector<llvm::PointerUnion<const Type *, const FieldDecl *>, 8> Steps;

private:
  bool find(const CXXRecordDecl *Class, QualType Owned) {
    if (!Class || !Class->hasDefinition())
      return false;
    for (const FieldDecl *Field : Class->getDefinition()->fields())
      if (QualType Own = Field->getType();
          Own->isPointerType()
              ? ASTContext::hasSameType(Own->getPointeeType(), Owned)
              : find(Own->getAsCXXRecordDecl(), Owned)) {
        Steps.push_back(Field);
        return true;
      }
    for (const CXXBaseSpecifier &Base : Class->getDefinition()->bases())
      if (find(Base.getType()->getAsCXXRecordDecl(), Owned)) {
        Steps.push_back(Base.getType().getTypePtr());
        return true;
      }
    return false;
  }
};

class SmartPointersModel : public Model {
  bool concerns(const FunctionDecl *F) const override {
    return isFactory(F) ||
           standardClassName(dyn_cast<CXXRecordDecl>(F->getDeclContext()))
               .contains("_ptr");
  }

  /// Null unless the smart pointer at \p Address owns an object that is being
  /// followed.
  static const Term *heldBy(Environment &Env, const Term *Address,
                            const Slot &Own) {
    const Term *Pointer = Own.Steps.empty()
                              ? nullptr
                              : Env.load(Own.in(Env, Address), AddressType);
    return Pointer && Pointer->hasAddress() ? Pointer : nullptr;
  }

  const Term *call(Environment &Env, const CallExpr *Call,
                   ArrayRef<const Term *> Values) const override {
    if (!isFactory(Call->getDirectCallee()))
      return nullptr;
    QualType Owned = ownedBy(Call->getType()->getAsCXXRecordDecl());
    Slot Own(Call->getType()->getAsCXXRecordDecl());
    if (Own.Steps.empty() || hasBases(Owned))
      return nullptr;
    Construction Found;
    unsigned Fuel = 32;
    Found.enter(Call->getDirectCallee(), Owned, Fuel);
    if (!Found.New ||
        (Found.New->getOperatorNew()->isDefined() &&
         !isInLibrary(Found.New->getOperatorNew()->getDefinition())))
      return nullptr;
    return Own.holding(Env, Env.allocate(Found.New, Found.Within, Values));
  }

  /// The whole smart pointer, since shared_ptr's members are those of its
  /// bases. Null if \p This does not lead back to it.
  static const CXXRecordDecl *findWhole(const CallExpr *Call,
                                        const Term *&This) {
    const auto *Member = dyn_cast<CXXMemberCallExpr>(Call);
    const Expr *Whole =
        Member ? Member->getImplicitObjectArgument() : Call->getArg(0);
    for (; isa<ImplicitCastExpr>(Whole) &&
           cast<CastExpr>(Whole)->getCastKind() != CK_LValueToRValue;
         Whole = cast<CastExpr>(Whole)->getSubExpr())
      for (unsigned Left = cast<CastExpr>(Whole)->path_size(); Left; --Left) {
        if (!isa<MemberTerm>(This))
          return nullptr;
        This = cast<MemberTerm>(This)->base();
      }
    return Whole->getBestDynamicClassType();
  }

  /// Whether a smart pointer does no more with \p E than to hold it.
  static bool isPlainPointerFor(const CXXRecordDecl *Class, const Expr *E) {
    QualType Owned = ownedBy(Class);
    return E->isPRValue() && E->getType()->isPointerType() && !Owned.isNull() &&
           ASTContext::hasSameType(E->getType()->getPointeeType(), Owned) &&
           !hasBases(Owned);
  }

  static void replace(Environment &Env, const Term *Address,
                      const CXXRecordDecl *Class, const Term *Pointer) {
    Slot Own(Class);
    const Term *Old = Env.load(Own.in(Env, Address), AddressType);
    Env.escape(Env.load(Address, AggregateType));
    Env.store(Address, Own.holding(Env, Pointer));
    Env.forgetOutside();
    if (Old->constant() == 0)
      return;
    QualType Owned = ownedBy(Class);
    Env.destroy(Owned);
    // What was put there out of sight may have a deleter, or a derived class.
    const CXXRecordDecl *Record = Owned->getAsCXXRecordDecl();
    if (!Old->hasAddress() &&
        (standardClassName(Class) == "shared_ptr" ||
         (Record && Record->hasDefinition() && Record->isPolymorphic())))
      Env.invalidateAll();
  }

  const Term *callMethod(Environment &Env, const CallExpr *Call,
                         const Term *This,
                         ArrayRef<const Term *> Values) const override {
    const auto *Method = cast<CXXMethodDecl>(Call->getDirectCallee());
    StringRef Name = Method->getIdentifier() ? Method->getName() : "";
    const CXXRecordDecl *Class =
        Method->isInstance() ? findWhole(Call, This) : nullptr;
    Slot Own(Class);
    if (Own.Steps.empty())
      return nullptr;
    if (Name == "get" || llvm::is_contained({OO_Arrow, OO_Star},
                                            Method->getOverloadedOperator()))
      return heldBy(Env, This, Own);
    if (isa<CXXConversionDecl>(Method)) {
      const Term *Pointer = heldBy(Env, This, Own);
      return Pointer ? Env.Terms.truth(Pointer) : nullptr;
    }
    if (!This->hasAddress() || Values.size() > 1)
      return nullptr;
    bool Assigns = Method->getOverloadedOperator() == OO_Equal;
    const Term *Null = Env.Terms.constant(0, AddressType);
    if ((Assigns || Name == "reset") &&
        (Values.empty() || Values[0]->canonical() == Null) &&
        heldBy(Env, This, Own)) {
      replace(Env, This, Class, Null);
      return Assigns ? This : Env.unknown(Call);
    }
    if (Values.empty())
      return nullptr;
    if (Name == "reset" && Values[0]->hasAddress() &&
        isPlainPointerFor(Class, Call->getArg(0))) {
      replace(Env, This, Class, Values[0]);
      return Env.unknown(Call);
    }
    const Term *Moved =
        Method->isMoveAssignmentOperator() && Method->getParent() == Class
            ? heldBy(Env, Values[0], Own)
            : nullptr;
    if (!Moved)
      return nullptr;
    Env.store(Values[0], Own.holding(Env, Null));
    replace(Env, This, Class, Moved);
    return This;
  }

  bool construct(Environment &Env, const Term *Address,
                 const CXXConstructExpr *E) const override {
    const CXXRecordDecl *Class = E->getConstructor()->getParent();
    Slot Own(E->getNumArgs() == 1 ? Class : nullptr);
    if (Own.Steps.empty())
      return false;
    if (isa<CXXNewExpr>(E->getArg(0)->IgnoreParens()) &&
        isPlainPointerFor(Class, E->getArg(0))) {
      Env.store(Address, Own.holding(Env, Env.evaluate(E->getArg(0))));
      Env.forgetOutside();
      return true;
    }
    const auto *Copied =
        E->getConstructor()->isCopyConstructor()
            ? dyn_cast<DeclRefExpr>(E->getArg(0)->IgnoreImpCasts())
            : nullptr;
    if (!Copied ||
        !ASTContext::hasSameUnqualifiedType(Copied->getType(), E->getType()))
      return false;
    // To evaluate a name does nothing, so the call can still be left to the
    // engine.
    const Term *Pointer = heldBy(Env, Env.evaluate(Copied), Own);
    if (Pointer)
      Env.store(Address, Own.holding(Env, Pointer));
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
