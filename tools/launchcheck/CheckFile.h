//===- CheckFile.h - Checking one file ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_CHECKFILE_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_CHECKFILE_H

#include "Parse.h"
#include "launchcheck/Analysis/Analysis.h"

namespace launchcheck {

struct Outcome {
  Results Found;
  /// What the file tells the others, in bytes that can pass between processes.
  /// Empty unless the options ask for it, and the file could be parsed.
  std::string Summary;
  /// From the same parse as the summary.
  AdviceList Advised;
  /// The targets whose device side may show more, by their place among the
  /// options', and how to parse those.
  std::vector<unsigned> Sides;
  ParseOptions ForSides;

  /// The other results have a format of their own.
  auto fields() {
    return std::tie(Found.Findings, Summary, Advised, Sides, ForSides);
  }
};

/// Goes to the job's folder, or adds a problem.
bool enterDirectory(const Job &J, Results &Out);

/// Changes the working directory, so it is meant for a process of its own.
Outcome checkFile(const Job &J, HeadStart Start, AnalysisOptions Options,
                  bool MeasureRegisters);

/// The same for one of the sides that the file's outcome asks for.
Outcome checkDeviceSide(const Job &J, HeadStart Start, AnalysisOptions Options);

/// The same for a file that is read only for its summary.
Outcome summarizeFile(const Job &J, HeadStart Start, AnalysisOptions Options);

/// Only preprocesses the file. The summary is a packed Vocabulary.
Outcome listIdentifiers(const Job &J);

/// The same. The summary is a packed vector, with hashOfPath for each file.
Outcome listIncludes(const Job &J);
/// \p Path is resolved.
uint64_t hashOfPath(llvm::StringRef Path);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_CHECKFILE_H
