//===- CommaDim3.cpp - A comma operator as a dim3 -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/Check.h"
#include "Source/KnownFunctions.h"
#include "Verdicts/Explain.h"
#include "launchcheck/Rules/Text.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;
using namespace launchcheck;

/// The comma expression in parentheses that is the only argument, or null.
static const ParenExpr *commaArgument(const CXXConstructExpr *Construct) {
  if (!Construct || Construct->getNumArgs() != 3 ||
      !isa<CXXDefaultArgExpr>(Construct->getArg(1)) ||
      !isDim3(Construct->getType()))
    return nullptr;
  const auto *Paren =
      dyn_cast<ParenExpr>(Construct->getArg(0)->IgnoreImpCasts());
  const auto *Comma =
      Paren ? dyn_cast<BinaryOperator>(Paren->IgnoreParens()) : nullptr;
  return Comma && Comma->isCommaOp() ? Paren : nullptr;
}

static void diagnose(const ParenExpr *Paren, const ASTContext &Context,
                     Findings &Out) {
  const auto *Comma = cast<BinaryOperator>(Paren->IgnoreParens());
  unsigned Dropped = 0;
  bool AreSizes = true;
  for (const BinaryOperator *Link = Comma; Link && Link->isCommaOp();
       Link = dyn_cast<BinaryOperator>(Link->getLHS())) {
    ++Dropped;
    AreSizes &= Link->getLHS()->getType()->isArithmeticType();
  }
  // What is evaluated for its effect was not meant as a size.
  if (!AreSizes ||
      Comma->getLHS()->HasSideEffects(Context,
                                      /*IncludePossibleEffects=*/false) ||
      isInLibrary(Paren, Context))
    return;
  std::string Last = shortText(Comma->getRHS(), Context).str();
  Diagnosis D{
      Rule::CommaDim3, Paren->getBeginLoc(), Paren->getSourceRange(),
      concat("the comma operator keeps only its last value, so this is dim3(",
             Last.empty() ? "..." : Last, ", 1, 1)")};
  D.Notes.push_back({D.Loc, "call the dim3 constructor"});
  if (Dropped < 3 && Paren->getSubExpr() == Comma && D.Loc.isFileID()) {
    const SourceManager &SM = Context.getSourceManager();
    bool FollowsWord = SM.getFileOffset(D.Loc) &&
                       isAsciiIdentifierContinue(SM.getCharacterData(D.Loc)[-1],
                                                 /*AllowDollar=*/true);
    D.Fixes.push_back(
        FixItHint::CreateInsertion(D.Loc, FollowsWord ? " dim3" : "dim3"));
    D.Mends.Id = D.Id;
    D.Anchor = D.Loc;
  }
  Out.push_back(std::move(D));
}

namespace {
class CommaDim3Check : public Check {
  void checkFile(const FileContext &File, Findings &Out) override {
    for (const auto &[F, Info] : File.Calls.Functions)
      for (const auto &[Call, Caller] : Info.Calls)
        if (const ParenExpr *Paren =
                commaArgument(dyn_cast<CXXConstructExpr>(Call)))
          diagnose(Paren, File.AST, Out);
  }
};
} // namespace

std::unique_ptr<Check> launchcheck::createCommaDim3Check() {
  return std::make_unique<CommaDim3Check>();
}
