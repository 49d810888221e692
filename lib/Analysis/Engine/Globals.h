//===- Globals.h - Globals and constants ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_GLOBALS_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_GLOBALS_H

#include "Engine/Environment.h"

namespace launchcheck {

class Machine;

/// What the compiler evaluated, as a term.
const Term *fromConstant(Machine &M, const clang::APValue &Value,
                         clang::QualType Type);

/// The constant that \p Variable starts with, or null.
const Term *initialValue(Machine &M, const clang::VarDecl *Variable);

/// The same, if it is a size that only an option replaces.
const Term *defaultValue(Machine &M, const clang::VarDecl *Variable);

class GlobalTable {
public:
  explicit GlobalTable(Machine &M) : M(M) {}

  /// Also serves for a local of an enclosing function that a lambda need not
  /// capture.
  const Term *addressOf(const clang::VarDecl *Variable, const clang::Expr *Use);

private:
  /// One of the two is set.
  struct Global {
    const Term *Constant, *Address;
  };

  Machine &M;
  llvm::DenseMap<const clang::VarDecl *, Global> Globals;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_GLOBALS_H
