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

#include "Engine/Run.h"

namespace launchcheck {

/// Interprets \p Root for all its inputs.
std::unique_ptr<Run> interpretFunction(FileContext &File,
                                       const clang::FunctionDecl *Root);

/// Interprets a launch that is in no function, with every variable unknown.
std::unique_ptr<Run> interpretSite(FileContext &File, const LaunchSite &Site);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_INTERPRETER_H
