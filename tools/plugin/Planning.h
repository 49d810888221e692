//===- Planning.h - From the analysis to the passes -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_PLUGIN_PLANNING_H
#define LAUNCHCHECK_TOOLS_PLUGIN_PLANNING_H

#include "PluginOptions.h"
#include "launchcheck/Instrument/Plan.h"
#include <memory>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace launchcheck {

/// Adds our passes to the compilation. They follow the plan that it returns.
std::shared_ptr<Plan> registerPasses(clang::CompilerInstance &Compiler,
                                     const PluginOptions &Options);

void completePlan(Plan &P, const Analysis &Result,
                  const clang::CompilerInstance &Compiler,
                  const PluginOptions &Options);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_PLUGIN_PLANNING_H
