//===- Effects.h - What running code again would change -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_FIXES_EFFECTS_H
#define LAUNCHCHECK_LIB_ANALYSIS_FIXES_EFFECTS_H

#include "Source/UserCode.h"
#include "clang/AST/Stmt.h"

namespace launchcheck {

struct Effects {
  /// It may do more than compute a value and set its own variables.
  bool Acts = false;
  /// It reads through a pointer, so a kernel's work may change its value.
  bool Loads = false;

  bool isRepeatable() const { return !Acts && !Loads; }
};

/// Leaves out \p Except, which is a part of \p S.
Effects effectsOf(const clang::Stmt *S, const UserCode &Users,
                  const clang::Stmt *Except = nullptr);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_FIXES_EFFECTS_H
