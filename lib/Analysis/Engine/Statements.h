//===- Statements.h - Executing statements --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_STATEMENTS_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_STATEMENTS_H

#include "Engine/Environment.h"

namespace launchcheck {

class Machine;

/// \p Statement may be null.
void execute(Machine &M, const clang::Stmt *Statement);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_STATEMENTS_H
