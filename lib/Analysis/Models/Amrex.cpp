//===- Amrex.cpp - AMReX's loops over a count or a box --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These loops keep their launches in a vector. The engine follows the others,
// such as a launch that names its blocks and threads, by itself.
//
//===----------------------------------------------------------------------===//

#include "Models/FrameworkLoop.h"

using namespace clang;
using namespace launchcheck;

static constexpr StringRef Loops[] = {"For", "ParallelFor", "ParallelForOMP",
                                      "launch"};

/// Returns false unless the loop is over one count or one box.
static bool requireCells(FrameworkLoop &Loop) {
  TermBuilder &Terms = Loop.Env.Terms;
  // A list of compile-time options comes with the values that choose from it.
  unsigned Range = Loop.findArgument({"TypeList"}) == 0
                       ? 2
                       : Loop.findArgument({"KernelInfo"}) == 0;
  // A box may come with a number of components.
  unsigned Rest = Loop.Call->getNumArgs() - Range;
  if (Rest == 2 && Loop.Call->getArg(Range)->getType()->isIntegerType()) {
    Loop.requireWork(Terms.index(0), Loop.number(Range));
    return true;
  }
  if (Loop.findArgument({"Box", "BoxND"}) != Range || Rest > 3)
    return false;
  Object Low = Loop.object(Range)["smallend"],
         High = Loop.object(Range)["bigend"];
  for (uint64_t Axis = 0; Axis < Low.length(); ++Axis)
    Loop.requireWork(Low.element(Axis).read(IndexType),
                     Terms.binary(BO_Add, High.element(Axis).read(IndexType),
                                  Terms.index(1)));
  return true;
}

namespace {
class AmrexModel : public Model {
  bool concerns(const FunctionDecl *F) const override {
    return isInFramework(F, "amrex", Loops);
  }

  const Term *call(Environment &Env, const CallExpr *Call,
                   ArrayRef<const Term *> Values) const override {
    std::optional<FrameworkLoop> Loop =
        FrameworkLoop::recognise(Env, Call, Values, "amrex", Loops);
    if (!Loop || !requireCells(*Loop))
      return nullptr;
    // The loop's thread count is both its block and its kernel's bound.
    Loop->Launch.Block[0] = Loop->launchBound();
    Loop->record();
    return Loop->finish();
  }

  void describeFunction(const FunctionDecl *F,
                        FunctionTraits &Traits) const override {
    if (isInFramework(F, "amrex", Loops))
      Traits.Effects = Origin::Opaque;
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createAmrexModel() {
  return std::make_unique<AmrexModel>();
}
