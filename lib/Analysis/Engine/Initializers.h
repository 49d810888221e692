//===- Initializers.h - Making objects ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_INITIALIZERS_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_INITIALIZERS_H

#include "Engine/Environment.h"

namespace launchcheck {

class Machine;

void declare(Machine &M, const clang::VarDecl *Variable);

/// Builds the value of \p E at \p Address. Notes call it \p Name.
void initialize(Machine &M, const Term *Address, const clang::Expr *E,
                const clang::NamedDecl *Name = nullptr);

/// The address of a new object that \p E initializes.
const Term *temporary(Machine &M, const clang::Expr *E);

void runMemberInitializers(Machine &M,
                           const clang::CXXConstructorDecl *Constructor);

/// The object that \p E initializes, on the heap whatever its placement.
const Term *allocateObject(Machine &M, const clang::CXXNewExpr *E);
const Term *evaluateNew(Machine &M, const clang::CXXNewExpr *E);
const Term *evaluateInitializerList(Machine &M,
                                    const clang::CXXStdInitializerListExpr *E);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_INITIALIZERS_H
