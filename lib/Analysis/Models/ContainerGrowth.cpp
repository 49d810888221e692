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
  Grows,
  Shrinks,
  TakesOver
};
} // namespace

/// What is added and is not known is taken not to be empty.
static Role roleOf(const FunctionDecl *F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  if (!Method || !isContainer(Method->getParent()))
    return Role::None;
  OverloadedOperatorKind Op = F->getOverloadedOperator();
  if (Op == OO_Equal)
    return Role::TakesOver;
  if (Op == OO_PlusEqual || (Op == OO_Subscript && isMap(Method->getParent())))
    return Role::Grows;
  bool TakesCount =
      F->getNumParams() && F->getParamDecl(0)->getType()->isIntegerType();
  return llvm::StringSwitch<Role>(F->getIdentifier() ? F->getName() : "")
      .Cases({"size", "length"}, Role::GivesSize)
      .Case("empty", Role::TellsIfEmpty)
      .Cases({"resize", "assign"}, TakesCount ? Role::Resizes : Role::Grows)
      .Case("swap", Role::TakesOver)
      .Cases({"append", "try_emplace"}, Role::Grows)
      .StartsWith("emplace", Role::Grows)
      .StartsWith("insert", Role::Grows)
      .StartsWith("push_", Role::Grows)
      .Cases({"clear", "erase", "extract"}, Role::Shrinks)
      .StartsWith("pop_", Role::Shrinks)
      .Default(Role::None);
}

namespace {
class ContainerGrowthModel : public Model {
  bool concerns(const FunctionDecl *F) const override {
    return roleOf(F) != Role::None;
  }

  const Term *callMethod(Environment &Env, const CallExpr *Call,
                         const Term *This,
                         ArrayRef<const Term *> Values) const override {
    TermBuilder &Terms = Env.Terms;
    const Term *SizeKey = Terms.index(0), *EmptyKey = Terms.index(1);
    const Term *Zero = Terms.constant(0, SizeType),
               *Note = Terms.lost(AggregateType);
    const Term *Result = Env.makeCall(Call, This, Values);
    switch (roleOf(Call->getDirectCallee())) {
    case Role::GivesSize: {
      const Term *Size = Env.recall(This, SizeKey, Result);
      const Term *MayBeEmpty = Env.recall(This, EmptyKey, Terms.boolean(true));
      if (MayBeEmpty->constant() || Size->type() != SizeType)
        return Size;
      return Terms.select(Terms.both(Terms.negation(MayBeEmpty),
                                     Terms.binary(BO_EQ, Size, Zero)),
                          Terms.constant(1, SizeType), Size);
    }
    case Role::TellsIfEmpty:
      return Env.recall(This, EmptyKey, Result);
    case Role::Resizes:
      Note = Terms.update(Terms.update(Note, SizeKey, Values[0]), EmptyKey,
                          Terms.negation(Terms.truth(Values[0])));
      break;
    case Role::TakesOver:
      // What another of the caller's containers holds is an input too.
      if (!Values[0]->hasAddress() &&
          Call->getArg(Call->getNumArgs() - 1)->isGLValue())
        break;
      [[fallthrough]];
    case Role::Grows:
      Note = Terms.update(Note, EmptyKey, Terms.boolean(false));
      break;
    case Role::Shrinks:
    case Role::None:
      break;
    }
    Env.annotate(This, Note);
    return Result;
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createContainerGrowthModel() {
  return std::make_unique<ContainerGrowthModel>();
}
