//===- Route.h - The calls from a framework's loop to its launch ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_SOURCE_ROUTE_H
#define LAUNCHCHECK_LIB_ANALYSIS_SOURCE_ROUTE_H

#include "Source/Index.h"

namespace launchcheck {

/// What the text says, whatever the conditions on the way.
struct Route {
  struct Step {
    const clang::Expr *Call;
    const clang::FunctionDecl *Callee;
  };
  /// From the outermost call to that of the site's function.
  llvm::SmallVector<Step, 8> Steps;
  const LaunchSite *Site = nullptr;
  /// Those that the code below the call names.
  llvm::SmallSetVector<const clang::FunctionDecl *, 2> Kernels;

  /// Nothing unless \p Call leads to a launch through frameworks alone.
  static std::optional<Route> find(const clang::CallExpr *Call,
                                   const Index &Calls);
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_SOURCE_ROUTE_H
