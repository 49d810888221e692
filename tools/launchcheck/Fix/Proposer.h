//===- Proposer.h - Asking each parse for its fixes -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_FIX_PROPOSER_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_FIX_PROPOSER_H

#include "../SettingsFile.h"
#include "../SourceTree.h"
#include "EditedFiles.h"
#include "launchcheck/Analysis/Fixes.h"

namespace launchcheck {

/// What a run checks, and how.
struct Scope {
  std::vector<Job> Jobs;
  llvm::ArrayRef<OtherCommand> Others;
  const Settings &Run;
  SettingsTree &Tree;
};

/// It reads the files with the drafts that are set.
class Proposer {
public:
  Proposer(Scope &Checked, EditedFiles &Files)
      : Checked(Checked), Files(Files) {}

  /// One for each defect, that the host side and the device side of each file
  /// agree on, and that no other file of the project stands against.
  std::vector<Proposal> propose(llvm::ArrayRef<Defect> Defects);

  /// The positions of the jobs that read a file.
  const std::vector<size_t> &readersOf(const std::string &Path);

  struct Errors {
    unsigned Count = 0;
    std::string First;

    auto fields() { return std::tie(Count, First); }
  };
  /// For each of the jobs, those of its host side and then of its device sides.
  std::map<size_t, std::vector<Errors>>
  findErrors(const std::set<size_t> &Jobs);

private:
  struct Answer {
    Errors Failed;
    std::vector<std::optional<Proposal>> Proposals;
    /// Of the files that they edit.
    std::vector<std::pair<std::string, uint64_t>> Digests;

    auto fields() { return std::tie(Failed, Proposals, Digests); }
  };
  using Questions = std::map<size_t, std::vector<Defect>>;

  std::map<size_t, std::vector<Answer>> ask(const Questions &Asked);
  Failure findBrokenUse(const ChangedName &Change, const std::string &Near);

  Scope &Checked;
  EditedFiles &Files;
  std::map<std::string, std::vector<size_t>> Readers;
  /// For each job, hashOfPath of each file that it reads.
  std::vector<std::vector<uint64_t>> Includes;
  std::map<std::filesystem::path, SourceTree> Projects;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_FIX_PROPOSER_H
