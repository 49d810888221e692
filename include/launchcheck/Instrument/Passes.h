//===- Passes.h - The host and device passes ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_INSTRUMENT_PASSES_H
#define LAUNCHCHECK_INSTRUMENT_PASSES_H

#include "launchcheck/Instrument/Plan.h"
#include "llvm/IR/PassManager.h"

namespace launchcheck {

/// Sends the module's launches through the runtime. It runs before inlining,
/// while each launch still has the shape that Clang gave it.
void instrumentHost(llvm::Module &M, const Plan &P);

/// Clones each kernel into a twin. It runs before the optimiser, which assumes
/// that the index registers are within the hardware's limits.
void cloneTwins(llvm::Module &M, const Plan &P);

/// Keeps the twins that are equivalent to their kernels, and names them for
/// what they can do. It runs after the optimiser has removed dead code.
void finishTwins(llvm::Module &M, const Plan &P);

/// Runs one of the above, at every optimisation level. The plan is complete by
/// the time that the pass runs.
struct PlannedPass : llvm::PassInfoMixin<PlannedPass> {
  void (*Work)(llvm::Module &, const Plan &);
  std::shared_ptr<const Plan> ThePlan;

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &) {
    Work(M, *ThePlan);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

} // namespace launchcheck

#endif // LAUNCHCHECK_INSTRUMENT_PASSES_H
