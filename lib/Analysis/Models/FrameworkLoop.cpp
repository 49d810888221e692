//===- FrameworkLoop.cpp - A call that a framework turns into a launch ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Models/FrameworkLoop.h"
#include "Source/KernelFacts.h"

using namespace clang;
using namespace launchcheck;

FrameworkLoop::FrameworkLoop(Environment &Env, const CallExpr *Call,
                             ArrayRef<const Term *> Values, StringRef Namespace,
                             Route Found)
    : Env(Env), Call(Call), Values(Values), Way(std::move(Found)),
      Launch{Way.Site}, Namespace(Namespace) {
  TermBuilder &Terms = Env.Terms;
  const Term *One = Terms.constant(1, AxisType);
  Launch.Kernel = Way.Kernels.size() == 1 ? Terms.function(Way.Kernels.front())
                                          : Terms.lost(AddressType);
  Launch.Grid = {Terms.lost(AxisType), One, One};
  Launch.Block = {Terms.lost(AxisType), One, One};
  Launch.Shared = Terms.constant(0, SizeType);
}

std::optional<FrameworkLoop>
FrameworkLoop::recognise(Environment &Env, const CallExpr *Call,
                         ArrayRef<const Term *> Values, StringRef Namespace,
                         ArrayRef<StringRef> Names) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!isInFramework(Callee, Namespace, Names) || isa<CXXMethodDecl>(Callee))
    return std::nullopt;
  std::optional<Route> Found = Route::find(Call, Env.File.Calls);
  if (!Found)
    return std::nullopt;
  return FrameworkLoop(Env, Call, Values, Namespace, std::move(*Found));
}

std::optional<unsigned>
FrameworkLoop::findArgument(ArrayRef<StringRef> Classes) const {
  for (auto [Position, Argument] : llvm::enumerate(Call->arguments()))
    if (isInFramework(classOf(Argument->getType()), Namespace, Classes))
      return Position;
  return std::nullopt;
}

Object FrameworkLoop::object(unsigned Position) const {
  return {Env, Values[Position], Call->getArg(Position)->getType()};
}

const Term *FrameworkLoop::number(unsigned Position) const {
  return Call->getArg(Position)->isGLValue()
             ? object(Position).read(IndexType)
             : Env.Terms.convert(Values[Position], IndexType);
}

const Term *FrameworkLoop::launchBound() const {
  std::optional<uint32_t> Common;
  for (const FunctionDecl *Kernel : Way.Kernels) {
    KernelFacts Known = readKernelAttributes(Kernel, Env.File.Arch);
    if (!Known.LaunchBound || Known.Attributes != Varies::Never ||
        Common.value_or(*Known.LaunchBound) != Known.LaunchBound)
      return Env.Terms.lost(AxisType);
    Common = Known.LaunchBound;
  }
  return Common ? Env.Terms.constant(*Common, AxisType)
                : Env.Terms.lost(AxisType);
}

void FrameworkLoop::require(const Term *Condition) {
  Conditions.push_back(Condition);
}

bool FrameworkLoop::requireIfKnown(const Term *Condition) {
  bool IsKnown =
      llvm::all_of(unknownsOf(Condition), [](const UnknownTerm *Each) {
        return Each->origin() == Origin::Input;
      });
  if (IsKnown)
    require(Condition);
  return IsKnown;
}

void FrameworkLoop::requireWork(const Term *Begin, const Term *End) {
  requireIfKnown(Env.Terms.binary(BO_LT, Begin, End));
  Facts.Excluded.set(Rule::EmptyLaunch);
  Facts.Excluded.set(Rule::MaybeEmpty);
}

void FrameworkLoop::record() {
  // No visit will stand for a loop that is sure to launch nothing.
  if (llvm::any_of(Conditions,
                   [](const Term *T) { return T->constant() == 0; }))
    Env.leaveUnjudged(Call, "");
  Launch.Modelled = std::make_shared<LoopFacts>(Facts);
  Env.visitBelow(Launch, Way, Conditions);
}
