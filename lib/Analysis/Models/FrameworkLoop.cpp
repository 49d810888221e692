//===- FrameworkLoop.cpp - A call that a framework turns into a launch ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Models/FrameworkLoop.h"
#include "Source/KernelFacts.h"

using namespace clang;
using namespace launchcheck;

Object Object::operator[](StringRef Name) const {
  const auto *Field = findMember<FieldDecl>(classOf(Type), Name);
  return Field ? Object(Env, Env.fieldOf(Address, Field), Field->getType())
               : Object(Env, nullptr, {});
}

Object Object::unwrapped() const {
  const CXXRecordDecl *Class = classOf(Type);
  return Class && llvm::hasSingleElement(Class->fields())
             ? (*this)[Class->field_begin()->getName()]
             : *this;
}

uint64_t Object::length() const {
  QualType Inner = unwrapped().Type;
  const ConstantArrayType *Array =
      Inner.isNull() ? nullptr : Env.AST.getAsConstantArrayType(Inner);
  return Array ? Array->getZExtSize() : 0;
}

Object Object::element(uint64_t Position) const {
  if (Position >= length())
    return {Env, nullptr, {}};
  Object Array = unwrapped();
  return {Env, Env.Terms.member(Array.Address, Env.Terms.index(Position)),
          Env.AST.getAsArrayType(Array.Type)->getElementType()};
}

const Term *Object::read(TermType As) const {
  TermType Own = Env.typeOf(Type);
  if (!Own.isInteger())
    return Env.Terms.lost(As);
  const Term *Value = Env.load(Address, Own);
  // The name of a constructor's parameter says nothing to the user.
  if (const auto *Named = dyn_cast<NamedTerm>(Value);
      Named && !Env.File.Calls.Users.holds(Named->variable()->getLocation()))
    Value = Named->value();
  return Env.Terms.convert(Value, As);
}

FrameworkLoop::FrameworkLoop(Environment &Env, const CallExpr *Call,
                             ArrayRef<const Term *> Values, StringRef Namespace,
                             Route Found)
    : Env(Env), Call(Call), Values(Values), Way(std::move(Found)),
      Launch{Way.Site}, Namespace(Namespace) {
  TermBuilder &Terms = Env.Terms;
  const Term *One = Terms.constant(1, AxisType);
  Launch.Kernel =
      Way.Kernel ? Terms.function(Way.Kernel) : Terms.lost(AddressType);
  Launch.Grid = {Terms.lost(AxisType), One, One};
  Launch.Block = {Terms.lost(AxisType), One, One};
  Launch.Shared = Terms.constant(0, SizeType);
}

std::optional<FrameworkLoop>
FrameworkLoop::recognise(Environment &Env, const CallExpr *Call,
                         ArrayRef<const Term *> Values, StringRef Namespace,
                         ArrayRef<StringRef> Names) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!isInFramework(Callee, Namespace, Names) || isa<CXXMethodDecl>(Callee))
    return std::nullopt;
  std::optional<Route> Found = Route::find(Call, Env.File.Calls);
  if (!Found)
    return std::nullopt;
  return FrameworkLoop(Env, Call, Values, Namespace, std::move(*Found));
}

std::optional<unsigned>
FrameworkLoop::findArgument(ArrayRef<StringRef> Classes) const {
  for (auto [Position, Argument] : llvm::enumerate(Call->arguments()))
    if (isInFramework(classOf(Argument->getType()), Namespace, Classes))
      return Position;
  return std::nullopt;
}

Object FrameworkLoop::object(unsigned Position) const {
  return {Env, Values[Position], Call->getArg(Position)->getType()};
}

const Term *FrameworkLoop::number(unsigned Position) const {
  return Call->getArg(Position)->isGLValue()
             ? object(Position).read(IndexType)
             : Env.Terms.convert(Values[Position], IndexType);
}

const Term *FrameworkLoop::launchBound() const {
  KernelFacts Known = Way.Kernel
                          ? readKernelAttributes(Way.Kernel, Env.File.Arch)
                          : KernelFacts();
  return Known.LaunchBound && Known.Attributes == Varies::Never
             ? Env.Terms.constant(*Known.LaunchBound, AxisType)
             : Env.Terms.lost(AxisType);
}

void FrameworkLoop::require(const Term *Condition) {
  Conditions.push_back(Condition);
}

void FrameworkLoop::requireWork(const Term *Begin, const Term *End) {
  const Term *HasWork = Env.Terms.binary(BO_LT, Begin, End);
  if (llvm::all_of(unknownsOf(HasWork), [](const UnknownTerm *Each) {
        return Each->origin() == Origin::Input;
      }))
    require(HasWork);
  Facts.Excluded.set(Rule::EmptyLaunch);
  Facts.Excluded.set(Rule::MaybeEmpty);
}

void FrameworkLoop::record() {
  Launch.Modelled = std::make_shared<LoopFacts>(Facts);
  Env.visitBelow(Launch, Way, Conditions);
}
