//===- Project.h - Following values across files --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each file's analysis gives a summary. Together they show what callers say of
// its advice, and which files to analyse again with the others' values.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_ANALYSIS_PROJECT_H
#define LAUNCHCHECK_ANALYSIS_PROJECT_H

#include "launchcheck/Advice/Advice.h"
#include "launchcheck/Analysis/Analysis.h"
#include "launchcheck/Formats/Finding.h"
#include "llvm/ADT/MapVector.h"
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
  /// Marks a file as one to judge. \p Advised is from the same Analysis.
  void check(FileId File, std::vector<Advice> Advised,
             std::vector<InputRange> Declared);

  /// What must be added before the files so far can be judged.
  struct Needs {
    /// Each file that has one of these.
    const llvm::StringSet<> &Identifiers;
    /// Also the files that get one of them from a header or a macro.
    bool AllFiles;
  };
  Needs needs();

  /// A file that has this identifier gave no whole summary.
  void distrust(llvm::StringRef Identifier);
  /// From now on, the needs are met as for AllFiles.
  void markComplete(bool AllAreWhole);
  /// No more will be added. The functions below may now be called.
  void close();

  /// Adds the file's advice, less what no value in the project can bring about,
  /// and the calls into its wrappers that were not judged.
  void addAdvice(FileId File, std::vector<Advice> &Advised,
                 std::vector<Note> &Unjudged);

  /// Null unless other files' values may cause a fault in the file. The result
  /// is for AnalysisOptions::Others, and must not outlive the project.
  std::shared_ptr<OtherFiles> valuesFor(FileId File);

private:
  struct Checked;
  /// Judges the file again, unless all its answers still hold.
  const Checked &judge(FileId File);

  std::unique_ptr<Links> Others;
  llvm::MapVector<FileId, std::unique_ptr<Checked>> Files;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_ANALYSIS_PROJECT_H
