//===- Roots.h - Which functions to interpret -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_ROOTS_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_ROOTS_H

#include "Engine/Run.h"

namespace launchcheck {

/// What is known of the calls to the function that a run starts in.
enum class RootKind {
  /// Its callers are elsewhere, and may pass it anything.
  Entry,
  /// It is called through a pointer or a table, maybe with few values.
  Indirect,
  /// It has a call in this file that could not be followed. What it would do
  /// for any arguments is no fault, and may be advice.
  Unfollowed,
  /// Its faults are those of its calls in this file, so its run serves only for
  /// proofs.
  ProofOnly
};

/// Whether the file defines a function that others can call and cannot define.
bool isOnlyDefinition(const clang::FunctionDecl *F);

/// Nothing if the function's faults are those of its calls in this file.
std::optional<RootKind> rootKindOf(const clang::FunctionDecl *F,
                                   const FunctionInfo &Info);

/// Interprets enough functions, for all their inputs, that the runs cover every
/// way to reach every launch in a function. The exceptions are the launches in
/// a root whose run is not complete.
void interpretRoots(FileContext &File,
                    llvm::function_ref<void(const clang::FunctionDecl *,
                                            RootKind, std::unique_ptr<Run>)>
                        Consume);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_ROOTS_H
