//===- Output.h - Printing results ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_OUTPUT_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_OUTPUT_H

#include "launchcheck/Formats/Results.h"
#include "llvm/ADT/StringRef.h"

namespace launchcheck {

enum class OutputFormat { Text, JSON, SARIF };

/// Sorts the results, and keeps one of what several files or runs share.
void mergeResults(Results &R);

/// Prints to standard output if \p Path is empty, and problems to standard
/// error in any case. \p Appendix ends the text format.
[[nodiscard]] Failure printResults(Results R, OutputFormat Format,
                                   const std::string &Path, bool Colour,
                                   const std::string &Appendix = "");

/// Writes to standard output, and flushes it.
[[nodiscard]] Failure printText(llvm::StringRef Text);

/// The closing line of a check of \p Files files.
std::string summarize(const Results &R, size_t Files);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_OUTPUT_H
