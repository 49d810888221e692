//===- ForFindings.cpp - The only way to read a presumption ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Values/ForFindings.h"
#include "llvm/ADT/SetVector.h"

using namespace launchcheck;

Unknowns ForFindings::unknownsOf(llvm::ArrayRef<const Term *> Roots,
                                 bool OnlyStrong) {
  llvm::SmallSetVector<const UnknownTerm *, 8> All;
  All.insert_range(launchcheck::unknownsOf(Roots));
  Unknowns Leaves;
  for (size_t Next = 0; Next < All.size(); ++Next)
    if (const Term *Value = presumptionOf(All[Next]);
        Value && (!OnlyStrong || isStrong(All[Next])))
      All.insert_range(launchcheck::unknownsOf(Value));
    else
      Leaves.push_back(All[Next]);
  return Leaves;
}

Unknowns ForFindings::freeUnknownsOf(llvm::ArrayRef<const Term *> Roots) {
  Unknowns Free = unknownsOf(Roots);
  llvm::erase_if(Free, [](const Term *T) { return T->isLost(); });
  return Free;
}
