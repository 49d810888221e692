//===- Patch.h - Edits as a unified diff ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_FIX_PATCH_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_FIX_PATCH_H

#include "clang/Tooling/Core/Replacement.h"

namespace launchcheck {

/// As "git apply" and "patch -p1" read it.
std::string writePatch(llvm::StringRef Path, llvm::StringRef Text,
                       const clang::tooling::Replacements &Edits);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_FIX_PATCH_H
