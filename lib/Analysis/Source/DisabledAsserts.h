//===- DisabledAsserts.h - What NDEBUG has left out -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_SOURCE_DISABLEDASSERTS_H
#define LAUNCHCHECK_LIB_ANALYSIS_SOURCE_DISABLEDASSERTS_H

#include "clang/AST/Decl.h"

namespace launchcheck {

/// Whether \p F, or a function that it is a lambda in, has an assert that this
/// build leaves out.
bool hasDisabledAssert(const clang::FunctionDecl *F);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_SOURCE_DISABLEDASSERTS_H
