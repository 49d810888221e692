//===- WholeProject.cpp - Checking files with each other's values ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "WholeProject.h"
#include "Workers.h"
#include "launchcheck/Analysis/Project.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <set>

using namespace llvm;
using namespace launchcheck;

static bool isWordCharacter(char C) {
  return clang::isAsciiIdentifierContinue(C);
}

/// The words of a file that are among \p Wanted.
static StringSet<> wordsIn(const std::string &File, const StringSet<> &Wanted) {
  StringSet<> Found;
  std::string Text;
  if (readFile(File, Text))
    return Found;
  for (StringRef Rest = Text; !Rest.empty();) {
    Rest = Rest.drop_until(isWordCharacter);
    StringRef Word = Rest.take_while(isWordCharacter);
    if (Wanted.contains(Word))
      Found.insert(Word);
    Rest = Rest.drop_front(Word.size());
  }
  return Found;
}

namespace {
class ProjectChecker {
public:
  ProjectChecker(ArrayRef<Job> Jobs, std::vector<OtherCommand> Others,
                 const ProjectOptions &Options, Results &Out)
      : Jobs(Jobs), Unread(std::move(Others)), Options(Options), Out(Out) {}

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
    checkSuspects();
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

  /// Returns whether there were any.
  bool readNeededFiles() {
    if (Unread.empty())
      Whole.markComplete(/*AllAreWhole=*/Damaged.empty());
    Project::Needs Needs = Whole.needs(
        filter_to_vector(Ids, [](Project::FileId Id) { return Id; }));
    auto Needed = std::partition(
        Unread.begin(), Unread.end(), [&](const OtherCommand &Other) {
          return !Needs.AllFiles &&
                 wordsIn(Other.File, Needs.Identifiers).empty();
        });
    if (Needed == Unread.end()) {
      distrustDamagedFiles(Needs.Identifiers);
      return false;
    }

    std::vector<Job> More;
    for (const OtherCommand &Other : make_range(Needed, Unread.end()))
      if (Job New; Other.makeJob(New)) {
        Damaged.insert(Other.File);
      } else if (Read.emplace(New.File, New.Translated.Flags).second) {
        append_range(New.Translated.Flags, Options.ExtraFlags);
        More.push_back(std::move(New));
      }
    Unread.erase(Needed, Unread.end());
    AnalysisOptions OnlySummary = Options.Analysis;
    OnlySummary.Rules = {};
    OnlySummary.Summarizes = true;
    std::vector<Outcome> Summarized =
        runJobs(More, Options.Parallel, [&](const Job &J) {
          return checkFile(J, OnlySummary, /*MeasureRegisters=*/false);
        });
    for (auto [J, Made] : zip(More, Summarized))
      add(J, Made);
    return true;
  }

  void distrustDamagedFiles(const StringSet<> &Identifiers) {
    for (const std::string &File : Damaged) {
      StringSet<> Words = wordsIn(File, Identifiers);
      for (StringRef Word : Words.keys())
        Whole.distrust(Word);
      // A file that was to be checked has its own message.
      if (!Words.empty() &&
          none_of(Jobs, [&](const Job &J) { return J.File == File; }))
        Out.Notices.push_back(
            {File, "it does not parse whole, so the values that it gives to "
                   "launches may be missed"});
    }
  }

  void checkSuspects() {
    std::vector<Job> Suspects;
    std::vector<AnalysisOptions> Own;
    for (auto [J, Id, Made] : zip(Jobs, Ids, Checked))
      if (std::shared_ptr<OtherFiles> Values =
              Id ? Whole.suspect(Id) : nullptr) {
        Suspects.push_back(J);
        Own.emplace_back(Options.Analysis).Others = std::move(Values);
        if (Options.MeasuresRegisters)
          Own.back().Registers = Made.Found.Kernels;
      }
    std::vector<Outcome> Again =
        runJobs(Suspects, Options.Parallel, [&](const Job &J) {
          return checkFile(J, Own[&J - Suspects.data()],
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
  std::vector<OtherCommand> Unread;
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
                               std::vector<OtherCommand> Others,
                               const ProjectOptions &Options, Results &Out) {
  ProjectChecker(Jobs, std::move(Others), Options, Out).run();
}
