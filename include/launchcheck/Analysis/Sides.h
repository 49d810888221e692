//===- Sides.h - Which side runs a function -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_ANALYSIS_SIDES_H
#define LAUNCHCHECK_ANALYSIS_SIDES_H

#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"

namespace launchcheck {

inline bool runsOnHost(const clang::FunctionDecl *F) {
  return !F->hasAttr<clang::CUDAGlobalAttr>() &&
         (!F->hasAttr<clang::CUDADeviceAttr>() ||
          F->hasAttr<clang::CUDAHostAttr>());
}

} // namespace launchcheck

#endif // LAUNCHCHECK_ANALYSIS_SIDES_H
