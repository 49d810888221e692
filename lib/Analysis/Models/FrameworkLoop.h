//===- FrameworkLoop.h - A call that a framework turns into a launch ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The engine cannot follow these calls: they pass their sizes through objects
// that other files write, under conditions on the device. Following them also
// leaves such conditions on the path, which would hide the faults of later
// loops.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_MODELS_FRAMEWORKLOOP_H
#define LAUNCHCHECK_LIB_ANALYSIS_MODELS_FRAMEWORKLOOP_H

#include "Models/Models.h"
#include "Models/Object.h"
#include "Source/FrameworkDecls.h"
#include "Source/Route.h"

namespace launchcheck {

/// The model fills in the launch, which starts with grid.x and block.x unknown.
class FrameworkLoop {
public:
  /// Nothing unless \p Call is that of a function in \p Namespace with one of
  /// the \p Names, and leads to a launch.
  static std::optional<FrameworkLoop>
  recognise(Environment &Env, const clang::CallExpr *Call,
            llvm::ArrayRef<const Term *> Values, llvm::StringRef Namespace,
            llvm::ArrayRef<llvm::StringRef> Names);

  Environment &Env;
  const clang::CallExpr *Call;
  Arguments Values;
  Route Way;
  Visit Launch;
  LoopFacts Facts;

  /// The position of the first argument of such a class of the framework's.
  std::optional<unsigned>
  findArgument(llvm::ArrayRef<llvm::StringRef> Classes) const;
  Object object(unsigned Position) const;
  /// An integer argument, which may be passed by reference.
  const Term *number(unsigned Position) const;
  /// The __launch_bounds__ that all its kernels have, or an unknown.
  const Term *launchBound() const;

  /// The framework launches only if \p Condition holds.
  void require(const Term *Condition);
  /// The same, unless the analysis has lost a part of it. Returns which.
  bool requireIfKnown(const Term *Condition);
  /// It launches only if \p Begin is below \p End. As with a container, a range
  /// that the analysis has lost is taken not to be empty.
  void requireWork(const Term *Begin, const Term *End);

  /// Records the launch, for findings alone.
  void record();
  /// The result of the call, as one that is not followed.
  const Term *finish() { return Env.callUnseen(Call, Values); }

private:
  FrameworkLoop(Environment &Env, const clang::CallExpr *Call,
                llvm::ArrayRef<const Term *> Values, llvm::StringRef Namespace,
                Route Found);

  llvm::StringRef Namespace;
  Arguments Conditions;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_MODELS_FRAMEWORKLOOP_H
