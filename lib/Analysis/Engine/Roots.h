//===- Roots.h - Which functions to interpret -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_ROOTS_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_ROOTS_H

#include "Verdicts/Faults.h"

namespace launchcheck {

/// Interprets enough functions, for all their inputs, that the runs cover every
/// way to reach every launch in a function. The exceptions are the launches in
/// a root whose run is not complete.
void interpretRoots(FileContext &File,
                    llvm::function_ref<void(const clang::FunctionDecl *,
                                            RootKind, std::unique_ptr<Run>)>
                        Consume);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_ROOTS_H
