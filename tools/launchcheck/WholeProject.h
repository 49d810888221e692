//===- WholeProject.h - Checking files with each other's values -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_WHOLEPROJECT_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_WHOLEPROJECT_H

#include "CheckFile.h"

namespace launchcheck {

struct ProjectOptions {
  AnalysisOptions Analysis;
  llvm::ArrayRef<std::string> ExtraFlags;
  unsigned Parallel;
  bool MeasuresRegisters;
};

/// Checks each of \p Jobs. Of \p Others it parses those that name something on
/// which a launch depends.
void checkProject(llvm::ArrayRef<Job> Jobs, llvm::ArrayRef<OtherCommand> Others,
                  const ProjectOptions &Options, Results &Out);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_WHOLEPROJECT_H
