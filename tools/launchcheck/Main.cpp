//===- Main.cpp - The launchcheck program ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../report/Subcommands.h"
#include "FindJobs.h"
#include "Fix/Fix.h"
#include "Selection.h"
#include "WholeProject.h"
#include "launchcheck/Rules/Text.h"
#include <csignal>
#include <set>

using namespace llvm;
using namespace launchcheck;

static void warnOfTargets(const std::vector<Job> &Jobs, SettingsTree &Tree) {
  std::set<std::string> Messages;
  for (const Job &J : Jobs) {
    const AnalysisOptions &Options = Tree.forFile(J.File).Analysis;
    const std::vector<Device> &Targets =
        Options.Targets.empty() ? J.Translated.Targets : Options.Targets;
    if (Targets.empty() && J.Translated.IsCuda)
      Messages.insert(
          "no GPU is named for some files, so only the limits common "
          "to all are checked; name yours, as in --arch=sm_90");
    for (const Device &D : Targets)
      if (!D.Known)
        Messages.insert(unknownArchitectureMessage(D));
  }
  for (const std::string &Message : Messages)
    errs() << "launchcheck: warning: " << Message << '\n';
}

static void noteGaps(const Profile &Counts, const std::string &Path,
                     Results &Out) {
  if (Counts.kernels().empty())
    Out.Notices.push_back(
        {Path, "it holds no kernel, so registers are not checked"});
  if (size_t Partial = count_if(Counts.kernels(), [](const auto &Entry) {
        return Entry.second.IsPartial;
      }))
    Out.Notices.push_back(
        {Path, concat("the register counts are partial for ", Partial,
                      " of its kernels, whose callees may be in other files")});
}

/// Writes what the options ask for, and gives the exit status.
static int conclude(Results All, const Settings &Run, size_t Files,
                    size_t InBaseline, const std::optional<FixedFiles> &Fixed) {
  if (!Run.NewRegisters.empty())
    require(replaceFile(Run.NewRegisters, All.Kernels.toJSON()));
  if (!Run.NewBaseline.empty()) {
    append_range(All.Findings, std::exchange(All.Remarks, {}));
    require(writeBaseline(Run.NewBaseline, All.Findings));
    InBaseline = std::exchange(All.Findings, {}).size();
  }
  if (Fixed && !Run.PrintsPatch)
    require(Fixed->Files.write());
  require(printResults(All, Run.Format, Run.Output, "",
                       /*ToErrors=*/Run.PrintsPatch));
  if (Fixed && Run.PrintsPatch)
    require(printText(Fixed->Files.patch()));

  errs() << summarizeUnjudged(All) << "launchcheck: " << summarize(All, Files);
  if (InBaseline)
    errs() << "; " << InBaseline << " in the baseline";
  if (Fixed)
    errs() << "; " << Fixed->Count
           << (Run.PrintsPatch ? " in the patch" : " fixed");
  errs() << '\n';
  if (Run.ExitsZero)
    return Clean;
  return !All.Problems.empty()  ? CouldNotCheck
         : All.Findings.empty() ? Clean
                                : HasFindings;
}

/// Gives nothing unless the options ask for the fixed files.
static std::optional<FixedFiles> fix(const Scope &First,
                                     const Baseline &Accepted, Results &All) {
  // The project's compiler cannot read the drafts.
  Settings Run = First.Run;
  if (Run.MeasuresRegisters || !Run.NewRegisters.empty())
    Run.Analysis.Registers = All.Kernels;
  Run.MeasuresRegisters = false;
  Run.NewRegisters.clear();
  auto Again = [&](const Scope &Checked) {
    Results Found;
    Workers Pool(Run.Parallel, Run.cacheFolder());
    Baseline Unused = Accepted;
    selectResults(Found,
                  checkProject(Checked.Jobs, Checked.Others, Run, Checked.Tree,
                               Pool, Found),
                  Run, Checked.Tree, Unused);
    return Found;
  };
  Scope Checked{First.Jobs, First.Others, Run, First.Tree};
  if (!Run.NewBaseline.empty())
    return std::nullopt;
  if (Run.Fixes || Run.PrintsPatch)
    return makeFixes(Checked, Again, /*WillWrite=*/!Run.PrintsPatch, All);
  if (Run.Format == OutputFormat::SARIF)
    attachFixes(Checked, Again, All);
  return std::nullopt;
}

static int check(const CommandLine &Line) {
  SettingsTree Tree(Line.Given);
  std::vector<std::string> Places = ArrayRef(Line.Paths).take_front();
  Places.insert(Places.end(), {".", Line.valueOf("p").value_or(".")});
  const Settings &Run = Tree.forRun(Places);
  Results All;
  if (!Run.RegisterFile.empty())
    noteGaps(Run.Analysis.Registers, Run.RegisterFile, All);
  // A bad baseline should not cost a whole run.
  Baseline Accepted;
  if (!Run.Baseline.empty() && Run.NewBaseline.empty())
    require(Accepted.read(Run.Baseline));

  std::vector<Job> Jobs;
  std::vector<OtherCommand> Others;
  Workers Pool(Run.Parallel, Run.cacheFolder());
  require(findJobs(Line, Run, Tree, Pool, Jobs, Others, All));
  std::set<std::string> Files;
  for (const Job &J : Jobs)
    Files.insert(J.File);
  for (const Problem &P : All.Problems)
    Files.insert(P.File);
  if (!Run.NewDatabase.empty()) {
    require(writeDatabase(Run.NewDatabase, Jobs));
    require(printResults(All, OutputFormat::Text, ""));
    return All.Problems.empty() ? Clean : CouldNotCheck;
  }

  warnOfTargets(Jobs, Tree);
  AdviceList Advised = checkProject(Jobs, Others, Run, Tree, Pool, All);
  append_range(All.Notices, Tree.Ignored);
  Baseline Unused = Accepted;
  size_t InBaseline = selectResults(All, std::move(Advised), Run, Tree, Unused);
  std::optional<FixedFiles> Fixed =
      fix({std::move(Jobs), Others, Run, Tree}, Accepted, All);
  return conclude(std::move(All), Run, Files.size(), InBaseline, Fixed);
}

/// LLVM's option parser prints and exits by itself, so every way out checks.
static void exitUnlessPrinted() {
  outs().flush();
  if (std::error_code Error = outs().error()) {
    errs() << "launchcheck: error: cannot write to standard output: "
           << Error.message() << '\n';
    std::_Exit(CouldNotCheck);
  }
  errs().clear_error();
}

int main(int Argc, char **Argv) {
  // A closed pipe is a failed write. Unlike SIG_IGN, a handler ends at exec.
  std::signal(SIGPIPE, [](int) {});
  if (std::optional<int> Status = runSubcommand(Argc, Argv))
    return *Status;
  // The streams are made first, so that they outlive the check.
  outs();
  errs();
  std::atexit(exitUnlessPrinted);
  CommandLine Line;
  return Line.parse({Argv, size_t(Argc)}) ? check(Line) : CouldNotCheck;
}
