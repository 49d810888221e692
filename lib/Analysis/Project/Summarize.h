//===- Summarize.h - Making a file's summary ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_PROJECT_SUMMARIZE_H
#define LAUNCHCHECK_LIB_ANALYSIS_PROJECT_SUMMARIZE_H

#include "Checks/Advisor.h"
#include "Kernel/Footprints.h"
#include "Verdicts/KernelTable.h"

namespace launchcheck {

/// The packed summary. Its runs are apart from the analysis's, since they trust
/// other files in ways that no proof may. Each of \p Advised gets its visits.
/// \p Kernels has noted what the file's own calls do with its kernels.
std::string summarize(clang::ASTContext &AST, const Index &Calls,
                      const ArchDependence &Arch,
                      const AnalysisOptions &Options, KernelTable &Kernels,
                      FootprintTable &Footprints,
                      llvm::MutableArrayRef<Advice> Advised,
                      llvm::ArrayRef<Advisor::Source> Sources);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_PROJECT_SUMMARIZE_H
