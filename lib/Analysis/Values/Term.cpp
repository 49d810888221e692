//===- Term.cpp - Symbolic values -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Values/Term.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;
using namespace launchcheck;

bool launchcheck::hasManyArms(const Term *T) {
  constexpr size_t MostParts = 64;
  SmallVector<const Term *, MostParts + 2> Parts{T};
  for (size_t Next = 0; Next < Parts.size() && Parts.size() <= MostParts;
       ++Next)
    if (const auto *Choice = dyn_cast<SelectTerm>(Parts[Next]))
      Parts.append({Choice->arm(true), Choice->arm(false)});
    else if (const auto *Part = dyn_cast<MemberTerm>(Parts[Next]))
      Parts.push_back(Part->base());
  return Parts.size() > MostParts;
}

const Term *launchcheck::beforeCast(const Term *Pointer) {
  const auto *U = dyn_cast<UnknownTerm>(Pointer);
  return U && U->arguments() && U->arguments()->type() == AddressType &&
                 isa_and_nonnull<CastExpr>(U->source())
             ? U->arguments()
             : nullptr;
}

const UnknownTerm *launchcheck::asUnverifiedCheck(const Term *T) {
  const auto *Choice = dyn_cast<SelectTerm>(T);
  const auto *Side =
      Choice ? dyn_cast<UnknownTerm>(Choice->condition()) : nullptr;
  return Side && Side->is(Origin::Status) && Side->arguments() &&
                 Side->arguments()->type() == BoolType
             ? Side
             : nullptr;
}

std::optional<uint64_t> launchcheck::applyOperation(
    const Term *T,
    llvm::function_ref<std::optional<uint64_t>(const Term *)> ValueOf) {
  if (!isa<BinaryTerm, CastTerm, NamedTerm, MathTerm>(T))
    return std::nullopt;
  const Term *Operand = T->operands().front();
  std::optional<uint64_t> First = ValueOf(Operand);
  if (!First || isa<NamedTerm>(T))
    return First;
  if (isa<CastTerm>(T))
    return applyCast(Operand->type(), T->type(), *First);
  if (const auto *Math = dyn_cast<MathTerm>(T))
    return applyMath(Math->function(), T->type(), *First);
  const auto *Both = cast<BinaryTerm>(T);
  std::optional<uint64_t> Second = ValueOf(Both->right());
  return Second ? applyBinary(Both->opcode(), Operand->type(), *First, *Second)
                : std::nullopt;
}

void launchcheck::walkTerms(ArrayRef<const Term *> Roots,
                            llvm::function_ref<bool(const Term *)> Visit) {
  llvm::SmallPtrSet<const Term *, 32> Seen;
  SmallVector<const Term *, 32> Work(llvm::reverse(Roots));
  while (!Work.empty())
    if (const Term *T = Work.pop_back_val(); Seen.insert(T).second && Visit(T))
      for (const Term *Operand : llvm::reverse(T->operands()))
        Work.push_back(Operand);
}

void launchcheck::forEachAddress(const Term *Value,
                                 llvm::function_ref<void(const Term *)> Visit) {
  if (Value->hasAddress())
    walkTerms(Value, [&](const Term *T) {
      if (isa<FunctionTerm, ObjectTerm>(T))
        Visit(T);
      return T->hasAddress();
    });
}

Unknowns launchcheck::unknownsOf(ArrayRef<const Term *> Roots) {
  SmallVector<const Term *> Canonical;
  for (const Term *Root : Roots)
    Canonical.push_back(Root->canonical());
  Unknowns Found;
  walkTerms(Canonical, [&](const Term *T) {
    if (isa<UnknownTerm>(T) && !T->is(Origin::Status))
      Found.push_back(cast<UnknownTerm>(T));
    return !isa<UnknownTerm>(T);
  });
  return Found;
}
