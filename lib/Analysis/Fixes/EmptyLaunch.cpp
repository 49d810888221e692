//===- EmptyLaunch.cpp - Fixes for a launch with no threads ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixes/Fixers.h"
#include "Fixes/Strides.h"

using namespace clang;
using namespace launchcheck;

/// Whether the kernel is given a count that \p Size divides and rounds down.
static bool leavesRemainder(const LaunchSite &Site, const Expr *Size,
                            const Syntax &Tree) {
  const BinaryOperator *Division = Tree.asFloorDivision(Size);
  const VarDecl *Count = Division ? asLocal(Division->getLHS()) : nullptr;
  return Count && llvm::any_of(Site.Call->arguments(), [&](const Expr *Each) {
           return asLocal(Each) == Count;
         });
}

std::string launchcheck::skipIfEmpty(FixBuilder &Fix,
                                     const WrittenLaunch &Written,
                                     const Defect &D) {
  const FixContext &File = Fix.File;
  LaunchRewriter Launch(Fix, Written);
  if (Fix.isRefused())
    return "";
  AxisSet Varying = 0;
  bool RoundsDown = D.RoundsToZero;
  for (const LaunchSite *Site : Written.Sites)
    for (int Axis : {0, 1, 2}) {
      const Expr *Size =
          File.Tree.derive(Site->operand(D.Part, -1), Axis).Value;
      std::optional<int64_t> Value = constantOf(Size, File.AST);
      if (Value == 0 && Written.Sites.size() == 1)
        Fix.refuse("the size is always 0");
      if (Value.value_or(0) == 0)
        Varying |= 1 << Axis;
      RoundsDown |= leavesRemainder(*Site, Size, File.Tree);
    }
  if (RoundsDown)
    Fix.refuse("a division rounds the size down to 0, so skipping the launch "
               "could lose work");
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

std::string launchcheck::keepOneBlock(FixBuilder &Fix, const KernelGroup &Group,
                                      const Defect &D) {
  if (D.Part != Operand::Grid ||
      !llvm::all_of(Group.Kernels, [&](const FunctionDecl *Kernel) {
        return stridesOver(Fix, Kernel, D.Axis);
      }))
    Fix.refuse("the kernel has no plain loop that steps by the grid");
  auto AtLeastOne = [](const std::string &Size) {
    return Size + " != 0 ? " + Size + " : 1";
  };
  LaunchRewriter Launch(Fix, *Group.Launches.front());
  if (Launch.isNumber(Operand::Grid)) {
    Launch.setGrid(AtLeastOne(Launch.valueOf(Operand::Grid)));
  } else {
    std::array<std::string, 3> Sizes = Launch.fieldsOf(Operand::Grid);
    Sizes[D.Axis] = AtLeastOne(Sizes[D.Axis]);
    Launch.setGrid("dim3(" + llvm::join(Sizes, ", ") + ")");
  }
  Launch.finish();
  return "the grid has at least one block, since the kernel strides over it";
}
