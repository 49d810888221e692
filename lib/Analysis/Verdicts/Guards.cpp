//===- Guards.cpp - Conditions that may be protecting a launch ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verdicts/Guards.h"
#include "Source/KnownFunctions.h"
#include "Values/ForFindings.h"
#include "Verdicts/Explain.h"
#include "Verdicts/Inputs.h"
#include "launchcheck/Advice/Words.h"
#include "llvm/ADT/SetOperations.h"

using namespace clang;
using namespace launchcheck;

/// Whether \p IsSubject holds for a part of a condition, presumptions included.
/// The operands of a term are left out if \p IsAside holds for it.
static bool anyPart(ArrayRef<Requirement> Required,
                    llvm::function_ref<bool(const Term *)> IsSubject,
                    llvm::function_ref<bool(const Term *)> IsAside) {
  llvm::SmallSetVector<const Term *, 8> Roots(llvm::from_range,
                                              llvm::make_first_range(Required));
  bool Found = false;
  // Each round walks the presumptions that the one before it met.
  for (size_t Next = 0; Next < Roots.size() && !Found;) {
    SmallVector<const Term *> Round(
        llvm::drop_begin(Roots, std::exchange(Next, Roots.size())));
    walkTerms(Round, [&](const Term *T) {
      Found |= IsSubject(T);
      if (Found || IsAside(T) ||
          (isa<UnknownTerm>(T) && isPointerOrStatus(cast<UnknownTerm>(T))))
        return false;
      if (const Term *Taken = ForFindings::presumptionOf(T))
        Roots.insert(Taken);
      return true;
    });
  }
  return Found;
}

bool launchcheck::mentions(ArrayRef<Requirement> Required,
                           llvm::function_ref<bool(const Term *)> IsSubject) {
  return anyPart(Required, IsSubject, [](const Term *) { return false; });
}

bool launchcheck::judges(
    ArrayRef<Requirement> Required, const FileContext &File,
    llvm::function_ref<bool(const Term *)> IsSubject,
    llvm::function_ref<bool(const UnknownTerm *)> MayBeLimit) {
  return anyPart(Required, IsSubject, [&](const Term *T) {
    const auto *Quotient = dyn_cast<BinaryTerm>(T);
    if (!Quotient ||
        (Quotient->opcode() != BO_Div && Quotient->opcode() != BO_Rem))
      return false;
    Unknowns Divided = ForFindings::unknownsOf(Quotient->left());
    return !Divided.empty() && llvm::all_of(Divided, [&](const UnknownTerm *U) {
      return isData(kindOf(U, &File)) &&
             (Quotient->opcode() == BO_Rem || !MayBeLimit || !MayBeLimit(U));
    });
  });
}

bool launchcheck::comparesWithOthers(ArrayRef<Requirement> Required,
                                     const Term *Value) {
  Unknowns Own = ForFindings::unknownsOf(Value);
  auto IsOwn = [&](const Term *T) { return llvm::is_contained(Own, T); };
  return !Own.empty() && llvm::any_of(Required, [&](const Requirement &R) {
    return mentions(R, IsOwn) &&
           !llvm::all_of(ForFindings::unknownsOf(R.first), IsOwn);
  });
}

bool launchcheck::mayNameDevice(const UnknownTerm *Unknown,
                                const FileContext *File) {
  return suggests(inputName(Unknown, {}, File), Hint::Device);
}

bool launchcheck::handlesFailure(const Visit &V, const AttributeChange &Change,
                                 const Run &Whole) {
  auto StatusesIn = [&](ArrayRef<const Term *> Roots) {
    llvm::SmallPtrSet<const Term *, 4> Found;
    walkTerms(Roots, [&](const Term *T) {
      const auto *Call =
          T->is(Origin::Status)
              ? dyn_cast_or_null<CallExpr>(cast<UnknownTerm>(T)->source())
              : nullptr;
      if (T == Change.Status ||
          (Call && readsLastError(Call->getDirectCallee())))
        Found.insert(T);
      return !isa<UnknownTerm>(T);
    });
    return Found;
  };
  SmallVector<const Term *> Deciding{V.Shared};
  const Path *Fork = forkOf(Change.Reached, V.Reached, [](const Path *) {});
  for (const Path *P = V.Reached; P != Fork; P = P->Before)
    Deciding.push_back(P->Condition);
  return !llvm::set_is_subset(StatusesIn(Deciding),
                              StatusesIn(Whole.FatalChecks));
}
