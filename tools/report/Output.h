//===- Output.h - Printing results ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_REPORT_OUTPUT_H
#define LAUNCHCHECK_TOOLS_REPORT_OUTPUT_H

#include "launchcheck/Formats/Results.h"

namespace launchcheck {

enum class OutputFormat { Text, JSON, SARIF, Markdown };

enum ExitStatus { Clean = 0, HasFindings = 1, CouldNotCheck = 2 };

/// On a failure, prints it and exits.
void require(const Failure &F);

/// Sorts the results, and keeps one of what several files or runs share.
void mergeResults(Results &R);

/// Makes a path below the working directory relative.
void shortenPath(std::string &File);

/// Prints to standard output if \p Path is empty, and problems to standard
/// error in any case. \p Appendix ends the text and Markdown formats. With \p
/// ToErrors, all that would go to standard output goes there too.
[[nodiscard]] Failure printResults(Results R, OutputFormat Format,
                                   const std::string &Path,
                                   const std::string &Appendix = "",
                                   bool ToErrors = false);

/// Writes to standard output, and flushes it.
[[nodiscard]] Failure printText(std::string_view Text);

/// The closing line of a check of \p Files files.
std::string summarize(const Results &R, size_t Files);

/// A line for each reason why calls were not judged.
std::string summarizeUnjudged(const Results &R);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_REPORT_OUTPUT_H
