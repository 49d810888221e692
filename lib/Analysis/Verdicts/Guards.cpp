//===- Guards.cpp - Conditions that may be protecting a launch ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verdicts/Guards.h"
#include "Verdicts/Explain.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace launchcheck;

bool launchcheck::isBystander(const Term *Unknown) {
  const Expr *Source = Unknown->Source;
  if (!Source || Unknown->origin() != Origin::Opaque ||
      !isa<CallExpr, CastExpr, CXXNewExpr>(Source))
    return Unknown->origin() == Origin::Status;
  const EnumDecl *Enum = Source->getType()->getAsEnumDecl();
  return Source->getType()->isPointerType() ||
         (Enum && StringRef(Source->getType().getAsString()).starts_with("cu"));
}

bool launchcheck::mentions(ArrayRef<Requirement> Required,
                           llvm::function_ref<bool(const Term *)> IsSubject) {
  SmallVector<const Term *> Conditions(llvm::make_first_range(Required));
  bool Found = false;
  walkTerms(Conditions, [&](const Term *T) {
    Found |= IsSubject(T);
    return !Found && !(T->Kind == Term::Unknown && isBystander(T));
  });
  return Found;
}

bool launchcheck::mayDescribeDevice(const Term *Unknown,
                                    const ASTContext &Context) {
  static const llvm::Regex Hint("warp|arch|major|minor|capab|^cc|^sm|_sm|"
                                "shared|smem|dev|gpu|prop|limit|max|"
                                "version|hopper|ampere|blackwell",
                                llvm::Regex::IgnoreCase);
  return Unknown->origin() == Origin::Input
             ? Hint.match(inputName(Unknown, {}, Context))
             : !isBystander(Unknown);
}
