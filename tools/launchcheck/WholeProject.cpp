//===- WholeProject.cpp - Checking files with each other's values ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "WholeProject.h"
#include "Vocabulary.h"
#include "launchcheck/Analysis/Project.h"
#include "launchcheck/Formats/Packing.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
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
                 const Settings &Run, SettingsTree &Tree, Workers &Pool,
                 Results &Out)
      : Jobs(Jobs), Run(Run), Tree(Tree), Pool(Pool), Out(Out) {
    for (const OtherCommand &Other : Others)
      Unread.push_back({Other, Vocabulary::ofText(Other.File)});
  }

  AdviceList run() {
    Checked = check(Jobs, "check", MeasuresRegisters, [&](const Job &J) {
      AnalysisOptions Options = optionsFor(J);
      Options.Wanted = AnalysisOptions::Output::Both;
      return Options;
    });
    AdviceList Advised;
    for (auto [J, Made] : zip(Jobs, Checked)) {
      if (Project::FileId Id = Ids.emplace_back(add(J, Made)))
        Whole.check(Id, std::move(Made.Advised.Items),
                    Tree.forFile(J.File).Analysis.Inputs);
      append_range(Advised.Guards, Made.Advised.Guards);
    }
    while (readNeededFiles())
      continue;
    Whole.close();
    checkAgain(Advised);
    for (auto [Id, Made] : zip(Ids, Checked)) {
      if (Id)
        Whole.addAdvice(Id, Advised.Items, Out.Unjudged);
      Out.add(Made.Found);
    }
    return Advised;
  }

private:
  AnalysisOptions optionsFor(const Job &J) {
    return launchcheck::optionsFor(J, Run, Tree);
  }

  /// Checks the host sides, and then the device sides that those ask for.
  /// \p Purpose stands for what the options have of other files.
  std::vector<Outcome>
  check(ArrayRef<Job> Files, const std::string &Purpose, bool Measures,
        function_ref<AnalysisOptions(const Job &)> OptionsOf) {
    std::vector<Outcome> Outcomes = Pool.parse(
        Files,
        [&](const Job &J) {
          // We do not see what the project's compiler reads.
          return Measures ? "" : Purpose + describeForCache(OptionsOf(J));
        },
        [&](const Job &J, HeadStart Start) {
          return checkFile(J, Start, OptionsOf(J), Measures);
        });
    std::vector<Job> Sides;
    std::vector<size_t> Owners;
    for (auto [Index, J, Made] : enumerate(Files, Outcomes))
      for (unsigned Target : Made.Sides) {
        Job &Side = Sides.emplace_back(J);
        Side.How = Made.ForSides;
        Side.Translated.Targets = {OptionsOf(J).Targets[Target]};
        Owners.push_back(Index);
      }
    auto OptionsOfSide = [&](const Job &Side) {
      size_t Owner = Owners[&Side - Sides.data()];
      AnalysisOptions Options = OptionsOf(Files[Owner]);
      if (Measures)
        Options.Registers = Outcomes[Owner].Found.Kernels;
      return Options;
    };
    std::vector<Outcome> OfSides = Pool.parse(
        Sides,
        [&](const Job &J) {
          return Purpose + describeForCache(OptionsOfSide(J));
        },
        [&](const Job &J, HeadStart Start) {
          return checkDeviceSide(J, Start, OptionsOfSide(J));
        });
    for (auto [Owner, Made] : zip(Owners, OfSides))
      Outcomes[Owner].Found.add(Made.Found);
    return Outcomes;
  }

  /// Null if the file gave no summary.
  Project::FileId add(const Job &J, Outcome &Made) {
    if (Made.Summary.empty() || !Made.Found.Problems.empty())
      Damaged.insert(J.File);
    Summaries.update(pack(Made.Summary));
    return Made.Summary.empty() ? nullptr
                                : Whole.add(std::exchange(Made.Summary, {}));
  }

  std::optional<Job> jobFor(const OtherCommand &Other) {
    Job New;
    if (Other.makeJob(New)) {
      Damaged.insert(Other.File);
      return std::nullopt;
    }
    Tree.complete(New);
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
        Pool.preprocess(All, "identifiers", listIdentifiers);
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
    Project::Needs Needs = Whole.needs();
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
    std::vector<Outcome> Summarized = Pool.parse(
        More,
        [&](const Job &J) {
          return "summary" + describeForCache(optionsFor(J));
        },
        [&](const Job &J, HeadStart Start) {
          return summarizeFile(J, Start, optionsFor(J));
        });
    for (auto [J, Made] : zip(More, Summarized))
      add(J, Made);
    return true;
  }

  void distrustDamagedFiles(const StringSet<> &Identifiers) {
    for (const std::string &File : Damaged) {
      std::vector<StringRef> Words =
          Vocabulary::ofText(File).among(Identifiers);
      for (StringRef Word : Words) {
        Whole.distrust(Word);
        Summaries.update(pack(Word.str()));
      }
      // A file that was to be checked has its own message.
      if (!Words.empty() &&
          none_of(Jobs, [&](const Job &J) { return J.File == File; }))
        Out.Notices.push_back(
            {File, "it does not parse whole, so the values that it gives to "
                   "launches may be missed"});
    }
  }

  void checkAgain(AdviceList &Advised) {
    std::vector<Job> Affected;
    std::vector<AnalysisOptions> Own;
    for (auto [J, Id, Made] : zip(Jobs, Ids, Checked))
      if (std::shared_ptr<OtherFiles> Values =
              Id ? Whole.valuesFor(Id) : nullptr) {
        Affected.push_back(J);
        Own.emplace_back(optionsFor(J)).Others = std::move(Values);
        if (MeasuresRegisters)
          Own.back().Registers = Made.Found.Kernels;
      }
    std::string Values =
        concat(toHex(Summaries.final()), ArePreprocessed, Damaged.empty());
    std::vector<Outcome> Again =
        check(Affected, Values, /*Measures=*/false,
              [&](const Job &J) { return Own[&J - Affected.data()]; });
    // They add faults, and advice on the kernels of other files. The first
    // analysis has the last word on all else.
    for (Outcome &Made : Again) {
      for (std::vector<Finding> *List :
           {&Made.Found.Findings, &Made.Found.Remarks})
        erase_if(*List, [](const Finding &F) {
          return !ruleInfo(F.Id).isOnByDefault();
        });
      erase_if(Made.Found.Sites,
               [](const SiteResult &S) { return S.Verdict != "faulty"; });
      Out.add(Made.Found);
      append_range(Advised.Items, Made.Advised.Items);
    }
  }

  ArrayRef<Job> Jobs;
  std::vector<UnreadFile> Unread;
  bool ArePreprocessed = false;
  const Settings &Run;
  SettingsTree &Tree;
  Workers &Pool;
  bool MeasuresRegisters = Run.MeasuresRegisters || !Run.NewRegisters.empty();
  Results &Out;
  Project Whole;
  /// Of all that was told to it.
  BLAKE3 Summaries;
  /// These two have an item for each job.
  std::vector<Outcome> Checked;
  std::vector<Project::FileId> Ids;
  std::set<std::pair<std::string, std::vector<std::string>>> Read;
  /// The files with no summary, or a partial one.
  std::set<std::string> Damaged;
};
} // namespace

AnalysisOptions launchcheck::optionsFor(const Job &J, const Settings &Run,
                                        SettingsTree &Tree) {
  AnalysisOptions Options = Tree.forFile(J.File).Analysis;
  Options.Registers = Run.Analysis.Registers;
  if (Run.Advice == AdviceShown::None)
    Options.Advised = {};
  if (Options.Targets.empty())
    Options.Targets = J.Translated.Targets;
  if (Options.Targets.empty())
    Options.Targets.push_back(architecture(0));
  return Options;
}

AdviceList launchcheck::checkProject(ArrayRef<Job> Jobs,
                                     ArrayRef<OtherCommand> Others,
                                     const Settings &Run, SettingsTree &Tree,
                                     Workers &Pool, Results &Out) {
  return ProjectChecker(Jobs, Others, Run, Tree, Pool, Out).run();
}
