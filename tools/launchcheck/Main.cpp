//===- Main.cpp - The launchcheck program ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../report/Output.h"
#include "../report/Subcommands.h"
#include "CheckFile.h"
#include "Fix.h"
#include "WholeProject.h"
#include "launchcheck/Formats/Baseline.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"
#include <csignal>
#include <set>

using namespace llvm;
using namespace launchcheck;

namespace {
struct CommandLine {
  cl::OptionCategory Ours{"launchcheck options"};
  cl::extrahelp Subcommands{SubcommandHelp};
  cl::opt<OutputFormat> Format{
      "format", cl::desc("The form of the results"), cl::cat(Ours),
      cl::values(
          clEnumValN(OutputFormat::Text, "text", "a compiler's diagnostics"),
          clEnumValN(OutputFormat::JSON, "json", "JSON"),
          clEnumValN(OutputFormat::SARIF, "sarif", "SARIF 2.1.0"),
          clEnumValN(OutputFormat::Markdown, "markdown",
                     "a CI job's summary"))};
  cl::opt<std::string> Output{"o", cl::desc("Write the results here"),
                              cl::value_desc("file"), cl::cat(Ours)};

  cl::list<std::string> Paths{
      cl::Positional, cl::desc("[file or folder...] [-- compiler flag...]")};
  /// What follows "--".
  std::optional<std::vector<std::string>> CompilerFlags;
  cl::opt<std::string> Database{
      "p", cl::desc("The compile database, or its folder"),
      cl::value_desc("path"), cl::init("."), cl::cat(Ours)};
  cl::opt<unsigned> Parallel{
      "j", cl::Prefix,
      cl::desc("Files to check at once (default: one for each core)"),
      cl::cat(Ours)};
  cl::list<std::string> Enabled{"enable", cl::desc("Turn rules on"),
                                cl::value_desc("rules"), cl::cat(Ours)};
  cl::list<std::string> Disabled{"disable", cl::desc("Turn rules off"),
                                 cl::value_desc("rules"), cl::cat(Ours)};
  cl::opt<std::string> Arch{
      "arch", cl::desc("Check for these targets, not the commands'"),
      cl::value_desc("list"), cl::cat(Ours)};
  cl::list<std::string> Libraries{
      "library", cl::desc("Report this code's launches at the calls into it"),
      cl::value_desc("folder"), cl::cat(Ours)};
  cl::list<std::string> Extra{"extra-arg",
                              cl::desc("Add a Clang flag to each parse"),
                              cl::value_desc("flag"), cl::cat(Ours)};
  cl::opt<std::string> Target{"cmake-target",
                              cl::desc("Check the files of one CMake target"),
                              cl::value_desc("name"), cl::cat(Ours)};
  cl::opt<bool> Fix{"fix", cl::desc("Apply the fix-its"), cl::cat(Ours)};
  cl::opt<bool> ExitZero{"exit-zero",
                         cl::desc("Exit with 0 whatever the files' results"),
                         cl::cat(Ours)};
  cl::opt<std::string> Baseline{"baseline",
                                cl::desc("Leave out the findings in this file"),
                                cl::value_desc("file"), cl::cat(Ours)};
  cl::opt<std::string> NewBaseline{"write-baseline",
                                   cl::desc("Accept today's findings"),
                                   cl::value_desc("file"), cl::cat(Ours)};
  cl::opt<std::string> Registers{"registers", cl::ValueOptional,
                                 cl::desc("Count registers with the project's "
                                          "compiler, or read them from a file"),
                                 cl::value_desc("file"), cl::cat(Ours)};
  cl::opt<std::string> NewRegisters{
      "write-registers", cl::desc("Count registers, and save the counts"),
      cl::value_desc("file"), cl::cat(Ours)};
  cl::opt<std::string> NewDatabase{
      "write-database",
      cl::desc("Write the commands as Clang's, and check nothing"),
      cl::value_desc("folder"), cl::cat(Ours)};

  bool parse(ArrayRef<const char *> Arguments) {
    const auto *Dashes = find(Arguments, StringRef("--"));
    if (!cl::ParseCommandLineOptions(
            Dashes - Arguments.begin(), Arguments.data(),
            "Checks the CUDA kernel launches of a project.\n", &errs()))
      return false;
    if (Dashes == Arguments.end())
      return true;
    std::vector<std::string> Rest(Dashes + 1, Arguments.end());
    // With no file before it, "--" only ends the options.
    if (Paths.empty() && all_of(Rest, [](const std::string &Word) {
          return sys::fs::exists(Word);
        }))
      for (const std::string &Path : Rest)
        Paths.push_back(Path);
    else
      CompilerFlags = std::move(Rest);
    return true;
  }
};
} // namespace

static AnalysisOptions readAnalysisOptions(const CommandLine &Line) {
  AnalysisOptions Options;
  for (const std::string &Rules : Line.Disabled)
    require(Options.Rules.setFromList(Rules, false));
  for (const std::string &Rules : Line.Enabled)
    require(Options.Rules.setFromList(Rules, true));
  if (Line.Arch.getNumOccurrences())
    require(parseArchitectures(Line.Arch, Options.Targets));
  if (!Line.Registers.empty())
    require(Options.Registers.read(Line.Registers));
  for (const std::string &Folder : Line.Libraries)
    require(Options.Libraries.addFolder(Folder));
  return Options;
}

static void warnOfTargets(const std::vector<Job> &Jobs,
                          const AnalysisOptions &Options) {
  std::set<std::string> Messages;
  for (const Job &J : Jobs) {
    const std::vector<Device> &Targets =
        Options.Targets.empty() ? J.Translated.Targets : Options.Targets;
    if (Targets.empty() && J.Translated.IsCuda)
      Messages.insert("a command names no target, so it gets the limits common "
                      "to all architectures; --arch names one");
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

static Failure findJobs(const CommandLine &Line, const AnalysisOptions &Options,
                        std::vector<Job> &Jobs,
                        std::vector<OtherCommand> &Others,
                        std::vector<Problem> &Problems) {
  std::vector<std::string> Paths(Line.Paths.begin(), Line.Paths.end());
  bool NeedsDatabase =
      Line.Database.getNumOccurrences() || !Line.Target.empty();
  if (Line.CompilerFlags) {
    if (NeedsDatabase)
      return "flags after '--' replace the compile database, so they do not go "
             "with -p or --cmake-target";
    if (Paths.empty())
      return "name the files to check before '--'";
    return makeJobs(Paths, *Line.CompilerFlags, Options.Targets, Jobs,
                    Problems);
  }
  if (NeedsDatabase || Paths.empty() ||
      sys::fs::exists("compile_commands.json"))
    return loadJobs(Line.Database, {Paths, Line.Target}, Jobs, Others,
                    Problems);
  errs() << "launchcheck: note: there is no compile database here; -p names "
            "one, and flags can follow '--'\n";
  return makeJobs(Paths, {}, Options.Targets, Jobs, Problems);
}

static int check(const CommandLine &Line) {
  AnalysisOptions Options = readAnalysisOptions(Line);
  Results All;
  if (!Line.Registers.empty())
    noteGaps(Options.Registers, Line.Registers, All);
  // A bad baseline should not cost a whole run.
  if (!Line.Baseline.empty())
    require(applyBaseline(Line.Baseline, All.Findings));
  std::vector<Job> Jobs;
  std::vector<OtherCommand> Others;
  require(findJobs(Line, Options, Jobs, Others, All.Problems));
  std::set<std::string> Files;
  for (Job &J : Jobs) {
    append_range(J.Translated.Flags, Line.Extra);
    Files.insert(J.File);
  }
  for (const Problem &P : All.Problems)
    Files.insert(P.File);
  if (!Line.NewDatabase.empty()) {
    require(writeDatabase(Line.NewDatabase, Jobs));
    require(printResults(All, OutputFormat::Text, ""));
    return All.Problems.empty() ? Clean : CouldNotCheck;
  }

  warnOfTargets(Jobs, Options);
  bool Measure =
      (Line.Registers.getNumOccurrences() && Line.Registers.empty()) ||
      !Line.NewRegisters.empty();
  checkProject(Jobs, Others,
               {Options, Line.Extra,
                hardware_concurrency(Line.Parallel).compute_thread_count(),
                Measure},
               All);
  mergeResults(All);
  size_t Found = All.Findings.size();
  if (!Line.NewRegisters.empty())
    require(replaceFile(Line.NewRegisters, All.Kernels.toJSON()));
  if (!Line.NewBaseline.empty()) {
    require(writeBaseline(Line.NewBaseline, All.Findings));
    All.Findings.clear();
  } else if (!Line.Baseline.empty()) {
    require(applyBaseline(Line.Baseline, All.Findings));
  }
  require(printResults(All, Line.Format, Line.Output));
  unsigned Fixed = 0;
  if (Line.Fix)
    require(applyEdits(All.Findings, Fixed));
  errs() << "launchcheck: " << summarize(All, Files.size());
  if (Found != All.Findings.size())
    errs() << "; " << Found - All.Findings.size() << " in the baseline";
  errs() << (Line.Fix ? concat("; ", Fixed, " fixed\n") : "\n");
  if (Line.ExitZero)
    return Clean;
  return !All.Problems.empty()  ? CouldNotCheck
         : All.Findings.empty() ? Clean
                                : HasFindings;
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
  cl::HideUnrelatedOptions(Line.Ours);
  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "launchcheck " LAUNCHCHECK_VERSION
           ", for Clang " LAUNCHCHECK_LLVM_MAJOR "\n";
  });
  return Line.parse({Argv, size_t(Argc)}) ? check(Line) : CouldNotCheck;
}
