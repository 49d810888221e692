//===- Faults.h - Finding what is wrong with a launch ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_FAULTS_H
#define LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_FAULTS_H

#include "Engine/Roots.h"
#include "Verdicts/KernelTable.h"

namespace launchcheck {

struct VisitContext {
  const clang::ASTContext &AST;
  const AnalysisOptions &Options;
  KernelTable &Kernels;
  const Run &Whole;
  RootKind Root;
};

/// A finding whose place is invalid makes its site faulty, and is not shown.
using Findings = std::vector<Diagnosis>;

/// The faults that the file's own constants cause at \p V, on a path that can
/// be taken. It does not look for those in \p Known.
Findings findFaults(const Visit &V, const VisitContext &Context,
                    const RuleSet &Known);

/// An input that makes grid.y, grid.z or the block too large.
std::optional<Diagnosis> findUnboundedSize(const Visit &V,
                                           const VisitContext &Context);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_FAULTS_H
