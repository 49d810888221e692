//===- Project.h - Following values across files --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each file's analysis gives a summary. Together they show which doubts the
// project answers, and which files to analyse again with the others' values.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_ANALYSIS_PROJECT_H
#define LAUNCHCHECK_ANALYSIS_PROJECT_H

#include "launchcheck/Analysis/Analysis.h"
#include "launchcheck/Formats/Finding.h"
#include "llvm/ADT/StringSet.h"

namespace launchcheck {

class Links;
namespace summary {
struct File;
} // namespace summary

class Project {
public:
  Project();
  ~Project();

  using FileId = const summary::File *;

  /// \p Summary is from an Analysis.
  FileId add(std::string_view Summary);

  /// What must be added before the files so far can be judged.
  struct Needs {
    /// Each file that has one of these.
    const llvm::StringSet<> &Identifiers;
    /// Also the files that get one of them from a header or a macro.
    bool AllFiles;
  };
  Needs needs(llvm::ArrayRef<FileId> Checked);

  /// A file that has this identifier gave no whole summary.
  void distrust(llvm::StringRef Identifier);
  /// From now on, the needs are met as for AllFiles.
  void markComplete(bool AllAreWhole);
  /// No more will be added. The functions below may now be called.
  void close();

  /// Removes the findings that no value in the project can bring about.
  void dropAnswered(FileId File, std::vector<Finding> &Findings);

  /// Null unless other files' values may cause a fault in the file. The result
  /// is for AnalysisOptions::Others, and must not outlive the project.
  std::shared_ptr<OtherFiles> valuesFor(FileId File);

private:
  struct Trial;
  /// Makes the file's trial again, unless all its answers still hold.
  const Trial &judge(FileId File);

  std::unique_ptr<Links> Others;
  llvm::DenseMap<FileId, std::unique_ptr<Trial>> Trials;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_ANALYSIS_PROJECT_H
