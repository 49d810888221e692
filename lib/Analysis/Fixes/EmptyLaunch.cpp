//===- EmptyLaunch.cpp - The fix for a launch with no threads -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixes/Fixers.h"

using namespace clang;
using namespace launchcheck;

std::string launchcheck::skipIfEmpty(FixBuilder &Fix,
                                     const WrittenLaunch &Written,
                                     const Defect &D) {
  const FixContext &File = Fix.File;
  LaunchRewriter Launch(Fix, Written);
  if (D.RoundsToZero)
    Fix.refuse("a division rounds the size down to 0, so skipping the launch "
               "could lose work");
  if (Fix.isRefused())
    return "";
  AxisSet Varying = 0;
  for (const LaunchSite *Site : Written.Sites)
    for (int Axis : {0, 1, 2}) {
      const Expr *Size =
          File.Tree.derive(Site->operand(D.Part, -1), Axis).Value;
      std::optional<int64_t> Value = constantOf(Size, File.AST);
      if (Value == 0 && Written.Sites.size() == 1)
        Fix.refuse("the size is always 0");
      if (Value.value_or(0) == 0)
        Varying |= 1 << Axis;
    }
  Launch.evaluateOnce(/*Repeats=*/false);
  SmallVector<std::string, 3> Tests;
  if (Launch.isNumber(D.Part)) {
    Tests.push_back(Launch.valueOf(D.Part) + " != 0");
  } else {
    std::string Sizes = Launch.sizesOf(D.Part);
    for (int Axis : {0, 1, 2})
      if (Varying & 1 << Axis)
        Tests.push_back(Sizes + '.' + "xyz"[Axis] + " != 0");
  }
  Launch.open("if (" + llvm::join(Tests, " && ") + ")");
  Launch.finish();
  return "the launch is skipped when it is empty";
}
