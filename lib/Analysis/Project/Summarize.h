//===- Summarize.h - Making a file's summary ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_PROJECT_SUMMARIZE_H
#define LAUNCHCHECK_LIB_ANALYSIS_PROJECT_SUMMARIZE_H

#include "launchcheck/Analysis/Analysis.h"

namespace launchcheck {

struct Index;

/// The packed summary. Its runs are apart from those of \p Found, since they
/// trust other files in ways that no proof may.
std::string summarize(clang::ASTContext &AST, const Index &Calls,
                      const ArchDependence &Arch,
                      const AnalysisOptions &Options,
                      llvm::ArrayRef<Diagnosis> Found);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_PROJECT_SUMMARIZE_H
