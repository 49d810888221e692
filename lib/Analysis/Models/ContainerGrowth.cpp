//===- ContainerGrowth.cpp - A container that was just filled -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The size of a caller's container is an input, until the program resizes it or
// adds to it. The calls are made as with no model, and leave a note of their
// effect, which only findings read.
//
//===----------------------------------------------------------------------===//

#include "Models/Models.h"
#include "Source/FrameworkDecls.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using namespace launchcheck;

static bool isMap(const CXXRecordDecl *Class) {
  return llvm::is_contained({"map", "unordered_map"}, standardClassName(Class));
}

static bool isContainer(const CXXRecordDecl *Class) {
  return isMap(Class) ||
         llvm::is_contained({"basic_string", "deque", "list", "multimap",
                             "multiset", "set", "unordered_multimap",
                             "unordered_multiset", "unordered_set", "vector"},
                            standardClassName(Class)) ||
         isInFramework(Class, "thrust", {"vector_base"});
}

namespace {
enum class Role {
  None,
  GivesSize,
  TellsIfEmpty,
  Resizes,
  /// It has one more item afterwards.
  Pushes,
  /// It may have had that item already.
  AddsItem,
  /// It keeps its items, and gains what the arguments hold.
  Extends,
  /// It has only what the arguments hold.
  Replaces,
  Changes
};
} // namespace

static Role roleOf(const FunctionDecl *F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  if (!Method || !isContainer(Method->getParent()))
    return Role::None;
  OverloadedOperatorKind Op = F->getOverloadedOperator();
  if (Op == OO_Equal)
    return Role::Replaces;
  if (Op == OO_PlusEqual)
    return Role::Extends;
  if (Op == OO_Subscript && isMap(Method->getParent()))
    return Role::AddsItem;
  bool TakesCount =
      F->getNumParams() && F->getParamDecl(0)->getType()->isIntegerType();
  return llvm::StringSwitch<Role>(F->getIdentifier() ? F->getName() : "")
      .Cases({"size", "length"}, Role::GivesSize)
      .Case("empty", Role::TellsIfEmpty)
      .Cases({"resize", "assign"}, TakesCount ? Role::Resizes : Role::Replaces)
      .Case("swap", Role::Replaces)
      .Cases({"append", "insert"}, Role::Extends)
      .Cases({"insert_or_assign", "try_emplace"}, Role::AddsItem)
      .Cases({"emplace_back", "emplace_front"}, Role::Pushes)
      .StartsWith("emplace", Role::AddsItem)
      .StartsWith("push_", Role::Pushes)
      .Cases({"clear", "erase", "extract", "merge", "splice"}, Role::Changes)
      .StartsWith("pop_", Role::Changes)
      .StartsWith("remove", Role::Changes)
      .Default(Role::None);
}

/// Whether \p Parameter lets its function take the items of a container.
static bool mayEmpty(const ParmVarDecl *Parameter) {
  QualType Type = Parameter->getType();
  return Type->isReferenceType() &&
         !Type->getPointeeType().isConstQualified() &&
         isContainer(Type->getPointeeCXXRecordDecl());
}

/// Whether the arguments of a call that extends or replaces are sure to hold an
/// item. A range or another container may be empty.
static bool givesItem(const CallExpr *Call, ArrayRef<const Term *> Values) {
  const auto *Method = cast<CXXMethodDecl>(Call->getDirectCallee());
  size_t Count = Values.size();
  if (!Count || Count != Method->getNumParams())
    return false;
  const Expr *Last = Call->getArg(Call->getNumArgs() - 1)->IgnoreImplicit();
  QualType Type = Method->getParamDecl(Count - 1)->getType();
  if (standardClassName(Type->getAsCXXRecordDecl()) == "initializer_list")
    return isa<CXXStdInitializerListExpr>(Last);
  if (standardClassName(Method->getParent()) == "basic_string") {
    if (const auto *Text = dyn_cast<StringLiteral>(Last))
      return Text->getLength() && Text->getCodeUnit(0);
    if (!Type->isAnyCharacterType())
      return false;
  } else if (!Method->getIdentifier() || Method->getName() != "insert") {
    return false;
  }
  if (Count == 1)
    return true;
  // Before the item comes its count or its position.
  QualType Before = Method->getParamDecl(Count - 2)->getType();
  return Before->isIntegerType() ? Values[Count - 2]->constant() > 0
                                 : !ASTContext::hasSameType(Before, Type);
}

/// Whether \p Source is written as no items.
static bool givesNothing(const Expr *Source) {
  Source = Source->IgnoreImplicit();
  if (const auto *Text = dyn_cast<StringLiteral>(Source))
    return !Text->getLength() || !Text->getCodeUnit(0);
  if (const auto *List = dyn_cast<InitListExpr>(Source))
    return !List->getNumInits();
  const auto *Made = dyn_cast<CXXConstructExpr>(Source);
  return Made && Made->getConstructor()->isDefaultConstructor();
}

static bool makesString(const FunctionDecl *F) {
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(F);
  return Constructor &&
         standardClassName(Constructor->getParent()) == "basic_string";
}

/// The parts of a note. Where there is only the last, and it is true, the
/// library's own code says whether the container is empty.
/// \{
static const Term *sizeKey(Environment &Env) { return Env.Terms.index(0); }
static const Term *emptyKey(Environment &Env) { return Env.Terms.index(1); }
static const Term *mayBeEmptyKey(Environment &Env) {
  return Env.Terms.index(2);
}
/// \}

namespace {
class ContainerGrowthModel : public Model {
  bool concerns(const FunctionDecl *F) const override {
    return roleOf(F) != Role::None || makesString(F) ||
           (isContainer(dyn_cast<CXXRecordDecl>(F->getDeclContext())) &&
            llvm::any_of(F->parameters(), mayEmpty));
  }

  /// A move or a swap may be followed, and then leaves the other's note in
  /// place.
  const Term *foresee(Environment &Env, const Expr *Call,
                      const FunctionDecl *Callee, const Term *This,
                      ArrayRef<const Term *> Values) const override {
    const auto *Made = dyn_cast<CXXConstructExpr>(Call);
    const Term *IsEmpty =
        Made && makesString(Callee) ? startsEmpty(Env, Made, Values) : nullptr;
    if (IsEmpty)
      Env.annotate(This, Env.Terms.update(Env.Terms.lost(AggregateType),
                                          emptyKey(Env), IsEmpty));
    for (auto [Parameter, Value] : llvm::zip(Callee->parameters(), Values))
      if (mayEmpty(Parameter))
        Env.annotate(Value, Env.Terms.lost(AggregateType));
    if (!IsEmpty || Values.empty())
      return nullptr;
    // The constructor's own code would drop the note. A short string points
    // into itself.
    Env.escape(This);
    return Env.Terms.unknown(AggregateType, Origin::Computed, Call);
  }

  /// Whether the string that \p Made constructs is empty, or null if that is
  /// not known.
  static const Term *startsEmpty(Environment &Env, const CXXConstructExpr *Made,
                                 ArrayRef<const Term *> Values) {
    const Term *True = Env.Terms.boolean(true);
    size_t Written = llvm::count_if(Made->arguments(), [](const Expr *Each) {
      return !Each->isDefaultArgument();
    });
    if (!Written)
      return True;
    const Expr *Source = Made->getArg(0);
    if (const CXXRecordDecl *Class = Source->getType()->getAsCXXRecordDecl())
      return Written == 1 && isContainer(Class)
                 ? noted(Env, Values[0], emptyKey(Env), BoolType)
                 : nullptr;
    if (Written == 1)
      return givesNothing(Source) ? True : nullptr;
    // A count comes before a character, and after a pointer.
    const Term *Count = Values[Source->getType()->isPointerType()];
    return Count->type() == SizeType && Count->constant() == 0 ? True : nullptr;
  }

  /// That part of a container's note, or null unless all paths have the same.
  static const Term *noted(Environment &Env, const Term *Address,
                           const Term *Key, TermType Type) {
    const Term *Part = Env.recall(Address, Key, Env.Terms.lost(Type));
    return isa<UnknownTerm>(Part) && !Part->isLost() ? Part : nullptr;
  }

  /// The note for a call that extends or replaces, before it is made.
  static const Term *noteOfContents(Environment &Env, Role Does,
                                    const CallExpr *Call, const Term *This,
                                    ArrayRef<const Term *> Values) {
    TermBuilder &Terms = Env.Terms;
    const Term *Note = Terms.lost(AggregateType), *True = Terms.boolean(true);
    if (givesItem(Call, Values))
      return Terms.update(Note, emptyKey(Env), Terms.boolean(false));
    // It is empty if all that it is made of are.
    const Term *AllEmpty = True;
    bool AreAllKnown = true;
    auto Add = [&](const Term *Container) {
      const Term *IsEmpty = noted(Env, Container, emptyKey(Env), BoolType);
      AreAllKnown &= IsEmpty != nullptr;
      if (!IsEmpty)
        IsEmpty = noted(Env, Container, mayBeEmptyKey(Env), BoolType);
      if (IsEmpty)
        AllEmpty = Terms.both(AllEmpty, IsEmpty);
    };
    if (Does == Role::Extends)
      Add(This);
    const Expr *Source =
        Values.size() == 1 ? Call->getArg(Call->getNumArgs() - 1) : nullptr;
    if (!Source || !givesNothing(Source)) {
      if (Source && isContainer(Source->getType()->getAsCXXRecordDecl()))
        Add(Values[0]);
      else
        AreAllKnown = false;
    }
    if (AreAllKnown)
      return Terms.update(Note, emptyKey(Env), AllEmpty);
    return AllEmpty == True ? Note
                            : Terms.update(Note, mayBeEmptyKey(Env), AllEmpty);
  }

  /// The note that a call leaves, before it is made.
  static const Term *noteAfter(Environment &Env, Role Does,
                               const CallExpr *Call, const Term *This,
                               ArrayRef<const Term *> Values) {
    TermBuilder &Terms = Env.Terms;
    const Term *Note = Terms.lost(AggregateType);
    switch (Does) {
    case Role::Resizes:
      return Terms.update(Terms.update(Note, sizeKey(Env), Values[0]),
                          emptyKey(Env),
                          Terms.negation(Terms.truth(Values[0])));
    case Role::Pushes:
      if (const Term *Size = noted(Env, This, sizeKey(Env), SizeType))
        Note = Terms.update(
            Note, sizeKey(Env),
            Terms.binary(BO_Add, Size, Terms.constant(1, SizeType)));
      [[fallthrough]];
    case Role::AddsItem:
      return Terms.update(Note, emptyKey(Env), Terms.boolean(false));
    case Role::Extends:
    case Role::Replaces:
      return noteOfContents(Env, Does, Call, This, Values);
    default:
      return Note;
    }
  }

  const Term *callMethod(Environment &Env, const CallExpr *Call,
                         const Term *This,
                         ArrayRef<const Term *> Values) const override {
    Role Does = roleOf(Call->getDirectCallee());
    if (Does == Role::None)
      return nullptr;
    if (Does != Role::GivesSize && Does != Role::TellsIfEmpty) {
      const Term *Note = noteAfter(Env, Does, Call, This, Values);
      const Term *Result = Env.makeCall(Call, This, Values);
      Env.annotate(This, Note);
      return Result;
    }
    TermBuilder &Terms = Env.Terms;
    const Term *Result = Env.makeCall(Call, This, Values);
    const Term *MayBeEmpty =
        Env.recall(This, mayBeEmptyKey(Env), Terms.boolean(true));
    if (Does == Role::TellsIfEmpty)
      return Env.recall(This, emptyKey(Env),
                        MayBeEmpty->constant() || Result->type() != BoolType
                            ? Result
                            : Terms.both(MayBeEmpty, Result));
    const Term *Size = Env.recall(This, sizeKey(Env), Result);
    MayBeEmpty = Env.recall(This, emptyKey(Env), MayBeEmpty);
    if (MayBeEmpty->constant() || Size->type() != SizeType)
      return Size;
    return Terms.select(
        Terms.both(Terms.negation(MayBeEmpty),
                   Terms.binary(BO_EQ, Size, Terms.constant(0, SizeType))),
        Terms.constant(1, SizeType), Size);
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createContainerGrowthModel() {
  return std::make_unique<ContainerGrowthModel>();
}
