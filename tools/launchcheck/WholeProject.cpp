//===- WholeProject.cpp - Checking files with each other's values ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "WholeProject.h"
#include "Vocabulary.h"
#include "Workers.h"
#include "launchcheck/Analysis/Project.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <set>

using namespace llvm;
using namespace launchcheck;

namespace {

/// A file that is not checked, and has not been parsed.
struct UnreadFile {
  OtherCommand Command;
  Vocabulary Words;
};
class ProjectChecker {
public:
  ProjectChecker(ArrayRef<Job> Jobs, ArrayRef<OtherCommand> Others,
                 const ProjectOptions &Options, Results &Out)
      : Jobs(Jobs), Options(Options), Out(Out) {
    for (const OtherCommand &Other : Others)
      Unread.push_back({Other, Vocabulary::ofText(Other.File)});
  }

  void run() {
    AnalysisOptions Summarizing = Options.Analysis;
    Summarizing.Summarizes = true;
    Checked = runJobs(Jobs, Options.Parallel, [&](const Job &J) {
      return checkFile(J, Summarizing, Options.MeasuresRegisters);
    });
    for (auto [J, Made] : zip(Jobs, Checked))
      Ids.push_back(add(J, Made));
    while (readNeededFiles())
      continue;
    Whole.close();
    for (auto [Id, Made] : zip(Ids, Checked))
      if (Id)
        Whole.dropAnswered(Id, Made.Found.Findings);
    checkAgain();
    std::set<std::pair<std::string, unsigned>> Faulty;
    for (const Finding &F : Out.Findings)
      Faulty.emplace(F.Where.File, F.Where.Line);
    for (Outcome &Made : Checked) {
      // A fault says more than a doubt about the same launch.
      erase_if(Made.Found.Findings, [&](const Finding &F) {
        return F.FailingInput && Faulty.count({F.Where.File, F.Where.Line});
      });
      Out.add(Made.Found);
    }
  }

private:
  /// Null if the file gave no summary.
  Project::FileId add(const Job &J, Outcome &Made) {
    if (Made.Summary.empty() || !Made.Found.Problems.empty())
      Damaged.insert(J.File);
    return Made.Summary.empty() ? nullptr
                                : Whole.add(std::exchange(Made.Summary, {}));
  }

  std::optional<Job> jobFor(const OtherCommand &Other) {
    Job New;
    if (Other.makeJob(New)) {
      Damaged.insert(Other.File);
      return std::nullopt;
    }
    append_range(New.Translated.Flags, Options.ExtraFlags);
    return New;
  }

  /// Finds the names that headers and macros bring into each file.
  void preprocessUnreadFiles() {
    std::vector<Job> All;
    std::vector<UnreadFile *> Files;
    for (UnreadFile &Each : Unread)
      if (std::optional<Job> New = jobFor(Each.Command)) {
        All.push_back(std::move(*New));
        Files.push_back(&Each);
      }
    std::vector<Outcome> Listed =
        runJobs(All, Options.Parallel, listIdentifiers);
    for (auto [File, Made] : zip(Files, Listed)) {
      File->Words.addPacked(std::exchange(Made.Summary, {}));
      if (!Made.Found.Problems.empty())
        Damaged.insert(File->Command.File);
    }
    ArePreprocessed = true;
  }

  /// Returns whether it has learnt anything.
  bool readNeededFiles() {
    if (ArePreprocessed)
      Whole.markComplete(/*AllAreWhole=*/Damaged.empty());
    Project::Needs Needs = Whole.needs(
        filter_to_vector(Ids, [](Project::FileId Id) { return Id; }));
    auto Needed = std::partition(
        Unread.begin(), Unread.end(), [&](const UnreadFile &Each) {
          return Each.Words.among(Needs.Identifiers).empty();
        });
    if (Needed == Unread.end() && Needs.AllFiles && !ArePreprocessed) {
      preprocessUnreadFiles();
      return true;
    }
    if (Needed == Unread.end()) {
      distrustDamagedFiles(Needs.Identifiers);
      return false;
    }
    std::vector<Job> More;
    for (const UnreadFile &Each : make_range(Needed, Unread.end()))
      if (std::optional<Job> New = jobFor(Each.Command);
          New && Read.emplace(New->File, New->Translated.Flags).second)
        More.push_back(std::move(*New));
    Unread.erase(Needed, Unread.end());
    std::vector<Outcome> Summarized =
        runJobs(More, Options.Parallel, [&](const Job &J) {
          return summarizeFile(J, Options.Analysis);
        });
    for (auto [J, Made] : zip(More, Summarized))
      add(J, Made);
    return true;
  }

  void distrustDamagedFiles(const StringSet<> &Identifiers) {
    for (const std::string &File : Damaged) {
      std::vector<StringRef> Words =
          Vocabulary::ofText(File).among(Identifiers);
      for (StringRef Word : Words)
        Whole.distrust(Word);
      // A file that was to be checked has its own message.
      if (!Words.empty() &&
          none_of(Jobs, [&](const Job &J) { return J.File == File; }))
        Out.Notices.push_back(
            {File, "it does not parse whole, so the values that it gives to "
                   "launches may be missed"});
    }
  }

  void checkAgain() {
    std::vector<Job> Affected;
    std::vector<AnalysisOptions> Own;
    for (auto [J, Id, Made] : zip(Jobs, Ids, Checked))
      if (std::shared_ptr<OtherFiles> Values =
              Id ? Whole.valuesFor(Id) : nullptr) {
        Affected.push_back(J);
        Own.emplace_back(Options.Analysis).Others = std::move(Values);
        if (Options.MeasuresRegisters)
          Own.back().Registers = Made.Found.Kernels;
      }
    std::vector<Outcome> Again =
        runJobs(Affected, Options.Parallel, [&](const Job &J) {
          return checkFile(J, Own[&J - Affected.data()],
                           /*MeasureRegisters=*/false);
        });
    // They add faults, and the first analysis has the last word on all else.
    for (Outcome &Made : Again) {
      erase_if(Made.Found.Findings, [](const Finding &F) {
        return ruleInfo(F.Id).When == Stage::OnRequest;
      });
      erase_if(Made.Found.Sites,
               [](const SiteResult &S) { return S.Verdict != "faulty"; });
      Out.add(Made.Found);
    }
  }

  ArrayRef<Job> Jobs;
  std::vector<UnreadFile> Unread;
  bool ArePreprocessed = false;
  const ProjectOptions &Options;
  Results &Out;
  Project Whole;
  /// These two have an item for each job.
  std::vector<Outcome> Checked;
  std::vector<Project::FileId> Ids;
  std::set<std::pair<std::string, std::vector<std::string>>> Read;
  /// The files with no summary, or a partial one.
  std::set<std::string> Damaged;
};
} // namespace

void launchcheck::checkProject(ArrayRef<Job> Jobs,
                               ArrayRef<OtherCommand> Others,
                               const ProjectOptions &Options, Results &Out) {
  ProjectChecker(Jobs, Others, Options, Out).run();
}
