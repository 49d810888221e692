//===- Guards.cpp - Conditions that may be protecting a launch ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verdicts/Guards.h"
#include "Values/ForFindings.h"
#include "Verdicts/Explain.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace launchcheck;

bool launchcheck::isBystander(const UnknownTerm *Unknown) {
  const Expr *Source = Unknown->source();
  if (!Source || Unknown->origin() != Origin::Opaque ||
      !isa<CallExpr, CastExpr, CXXNewExpr>(Source))
    return Unknown->origin() == Origin::Status;
  const EnumDecl *Enum = Source->getType()->getAsEnumDecl();
  return Source->getType()->isPointerType() ||
         (Enum && StringRef(Source->getType().getAsString()).starts_with("cu"));
}

bool launchcheck::mentions(ArrayRef<Requirement> Required,
                           llvm::function_ref<bool(const Term *)> IsSubject) {
  llvm::SmallSetVector<const Term *, 8> Roots(llvm::from_range,
                                              llvm::make_first_range(Required));
  bool Found = false;
  // Each round walks the presumptions that the one before it met.
  for (size_t Next = 0; Next < Roots.size() && !Found;) {
    SmallVector<const Term *> Round(
        llvm::drop_begin(Roots, std::exchange(Next, Roots.size())));
    walkTerms(Round, [&](const Term *T) {
      Found |= IsSubject(T);
      if (Found || (isa<UnknownTerm>(T) && isBystander(cast<UnknownTerm>(T))))
        return false;
      if (const Term *Taken = ForFindings::presumptionOf(T))
        Roots.insert(Taken);
      return true;
    });
  }
  return Found;
}

bool launchcheck::mayDescribeDevice(const UnknownTerm *Unknown,
                                    const FileContext &File) {
  static const llvm::Regex Hint("warp|arch|major|minor|capab|^cc|^sm|_sm|"
                                "shared|smem|dev|gpu|prop|limit|max|"
                                "version|hopper|ampere|blackwell",
                                llvm::Regex::IgnoreCase);
  return Unknown->origin() == Origin::Input
             ? Hint.match(inputName(Unknown, {}, File))
             : !isBystander(Unknown);
}
