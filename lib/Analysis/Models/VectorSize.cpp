//===- VectorSize.cpp - The size of a local std::vector -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The size is kept as the object's only known part. A member function with no
// model here either writes another part or lets the object escape, and then the
// size is no longer known.
//
//===----------------------------------------------------------------------===//

#include "Models/Models.h"
#include "Source/KnownFunctions.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using namespace launchcheck;

/// Whether it is a vector whose operations run none of the program's code.
static bool isPlainVector(const CXXRecordDecl *Class) {
  const auto *Instance =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class);
  if (!Instance || standardClassName(Class) != "vector" ||
      Instance->getTemplateArgs().size() != 2)
    return false;
  const TemplateArgumentList &Arguments = Instance->getTemplateArgs();
  QualType Element = Arguments[0].getAsType();
  return Element.isTrivialType(Class->getASTContext()) &&
         !Element->isBooleanType() &&
         standardClassName(Arguments[1].getAsType()->getAsCXXRecordDecl()) ==
             "allocator";
}

/// Null unless \p Object is as the model left it, on every path.
static const Term *sizeIn(const Term *Object, const Term *Key,
                          TermBuilder &Terms) {
  if (const auto *Choice = dyn_cast<SelectTerm>(Object);
      Choice && !hasManyArms(Choice)) {
    const Term *A = sizeIn(Choice->arm(true), Key, Terms);
    const Term *B = A ? sizeIn(Choice->arm(false), Key, Terms) : nullptr;
    return B ? Terms.select(Choice->condition(), A, B) : nullptr;
  }
  const auto *Sized = dyn_cast<UpdateTerm>(Object);
  return Sized && Sized->key() == Key && Sized->base()->is(Origin::Computed)
             ? Sized->value()
             : nullptr;
}

namespace {
struct Vector {
  const Term *size() const {
    return Address->hasAddress()
               ? sizeIn(Env.load(Address, AggregateType), Key, Env.Terms)
               : nullptr;
  }

  /// The call may have copied its arguments into the elements.
  void resize(const Term *Size, ArrayRef<const Term *> Arguments) const {
    for (const Term *Argument : Arguments)
      Env.escapeCopy(Argument, /*Levels=*/1);
    Env.forgetOutside();
    Env.store(Address, Env.Terms.update(
                           Env.Terms.unknown(AggregateType, Origin::Computed),
                           Key, Size));
  }

  Environment &Env;
  const Term *Address;
  const CXXRecordDecl *Class;
  const Term *Key = Env.Terms.key(Class);
};

class VectorSizeModel : public Model {
  bool concerns(const FunctionDecl *F) const override {
    return isPlainVector(dyn_cast<CXXRecordDecl>(F->getDeclContext()));
  }

  bool construct(Environment &Env, const Term *Address,
                 const CXXConstructExpr *E) const override {
    const CXXRecordDecl *Class = E->getConstructor()->getParent();
    if (!Address->hasAddress() || E->getType()->isArrayType())
      return false;
    const Expr *First = E->getNumArgs() ? E->getArg(0) : nullptr;
    const auto *List = dyn_cast_or_null<CXXStdInitializerListExpr>(First);
    if (First && !List && !isCount(Env, First))
      return false;
    Arguments Values;
    for (const Expr *Argument : E->arguments())
      if (!isa<CXXDefaultArgExpr>(Argument))
        Values.push_back(Env.evaluate(Argument));
    uint64_t Items =
        List ? Env.AST.getAsConstantArrayType(List->getSubExpr()->getType())
                   ->getZExtSize()
             : 0;
    Vector{Env, Address, Class}.resize(
        First && !List ? Values[0] : Env.Terms.constant(Items, SizeType),
        Values);
    return true;
  }

  const Term *callMethod(Environment &Env, const CallExpr *Call,
                         const Term *This,
                         ArrayRef<const Term *> Values) const override {
    const auto *Method = cast<CXXMethodDecl>(Call->getDirectCallee());
    if (!Method->getIdentifier())
      return nullptr;
    Vector V{Env, This, Method->getParent()};
    const Term *Size = V.size(), *Zero = Env.Terms.constant(0, SizeType);
    StringRef Name = Method->getName();
    if (!Size)
      return nullptr;
    // A loop over the vector is taken to be entered, which 0 would contradict.
    if (Name == "size")
      return Size->constant() == 0 ? nullptr : Size;
    // What the analysis lost is taken not to be empty.
    if (Name == "empty" && Size->constant())
      return Env.Terms.binary(BO_EQ, Size, Zero);
    if (Name == "push_back")
      Size = Env.Terms.binary(BO_Add, Size, Env.Terms.constant(1, SizeType));
    else if (Name == "clear")
      Size = Zero;
    else if ((Name == "resize" || Name == "assign") &&
             isCount(Env, Call->getArg(0)))
      Size = Values[0];
    else if (Name != "reserve")
      return nullptr;
    V.resize(Size, Values);
    return Env.unknown(Call);
  }

  static bool isCount(Environment &Env, const Expr *E) {
    return E->isPRValue() && E->getType()->isIntegerType() &&
           Env.typeOf(E) == SizeType;
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createVectorSizeModel() {
  return std::make_unique<VectorSizeModel>();
}
