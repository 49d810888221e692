//===- Syntactic.h - The rules that need no values ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_CHECKS_SYNTACTIC_H
#define LAUNCHCHECK_LIB_ANALYSIS_CHECKS_SYNTACTIC_H

#include "Source/Index.h"
#include "launchcheck/Analysis/Analysis.h"

namespace launchcheck {

void findCommaDim3s(const Index &Calls, const clang::ASTContext &Context,
                    std::vector<Diagnosis> &Out);
void findUncheckedLaunches(const Index &Calls, const clang::ASTContext &Context,
                           std::vector<Diagnosis> &Out);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_CHECKS_SYNTACTIC_H
