//===- CommaDim3.cpp - A comma operator as a dim3 -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/Syntactic.h"
#include "Verdicts/Explain.h"
#include "launchcheck/Rules/Text.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;
using namespace launchcheck;

void launchcheck::findCommaDim3s(const Index &Calls, const ASTContext &Context,
                                 std::vector<Diagnosis> &Out) {
  for (const ParenExpr *Paren : Calls.CommaDim3s) {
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
      continue;
    std::string Last = shortText(Comma->getRHS(), Context).str();
    Diagnosis D{
        Rule::CommaDim3, Paren->getBeginLoc(), Paren->getSourceRange(),
        concat("the comma operator keeps only its last value, so this is dim3(",
               Last.empty() ? "..." : Last, ", 1, 1)")};
    D.Notes.push_back({D.Loc, "call the dim3 constructor"});
    if (Dropped < 3 && Paren->getSubExpr() == Comma && D.Loc.isFileID()) {
      const SourceManager &SM = Context.getSourceManager();
      bool FollowsWord =
          SM.getFileOffset(D.Loc) &&
          isAsciiIdentifierContinue(SM.getCharacterData(D.Loc)[-1],
                                    /*AllowDollar=*/true);
      D.Fixes.push_back(
          FixItHint::CreateInsertion(D.Loc, FollowsWord ? " dim3" : "dim3"));
    }
    Out.push_back(std::move(D));
  }
}
