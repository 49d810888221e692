//===- Interpreter.h - Running a function on unknown inputs ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A run walks the AST once, in execution order. Whatever it does not model
// becomes unknown, and whatever costs too much ends it.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_INTERPRETER_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_INTERPRETER_H

#include "Engine/Environment.h"

namespace launchcheck {

/// Interprets \p Root for all the inputs that \p Given leaves open.
std::unique_ptr<Run> interpretFunction(FileContext &File,
                                       const clang::FunctionDecl *Root,
                                       ArgumentSource Given = nullptr);

/// Interprets a kernel for any thread of any launch, and traces its accesses.
/// \p File serves no other kind of run.
std::unique_ptr<Run> interpretKernel(FileContext &File,
                                     const clang::FunctionDecl *Kernel);

/// The run's result is the value that \p Variable has if no other file writes
/// it, or null.
std::unique_ptr<Run> interpretInitializer(FileContext &File,
                                          const clang::VarDecl *Variable);

/// Interprets a launch that is in no function, with every variable unknown.
std::unique_ptr<Run> interpretSite(FileContext &File, const LaunchSite &Site);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_INTERPRETER_H
