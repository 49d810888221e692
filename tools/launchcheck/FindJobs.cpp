//===- FindJobs.cpp - From the command line to jobs -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FindJobs.h"
#include "Guess.h"
#include "launchcheck/Formats/Packing.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <set>

using namespace llvm;
using namespace launchcheck;

static void noteAssumptions(ArrayRef<Job> Jobs) {
  std::vector<std::string> Flags;
  std::set<std::string> Seen, StandIns;
  for (const Job &J : Jobs) {
    for (ArrayRef<std::string> Rest = J.Guessed; !Rest.empty();) {
      std::string Flag = Rest.consume_front();
      if (startsWith(Flag, "-i"))
        Flag += ' ' + Rest.consume_front();
      if (Seen.insert(Flag).second)
        Flags.push_back(Flag);
    }
    StandIns.insert(J.Translated.StandIn);
  }
  if (!Flags.empty())
    note("these flags were guessed: " + join(Flags, " "));
  for (const std::string &Message : StandIns)
    if (!Message.empty())
      note(Message);
}

/// Maps each of \p Headers that some command's file includes to those files.
static std::multimap<std::string, std::string>
findIncluders(ArrayRef<std::string> Headers, ArrayRef<OtherCommand> Commands,
              SettingsTree &Tree, Workers &Pool) {
  bool SuitsAnyLanguage = any_of(Headers, mentionsLaunch);
  std::vector<Job> Candidates;
  for (const OtherCommand &Each : Commands)
    if (Job New; !Tree.excludes(Each.File) && !Each.makeJob(New) &&
                 (New.Translated.IsCuda || SuitsAnyLanguage ||
                  mentionsLaunch(Each.File))) {
      Tree.complete(New);
      Candidates.push_back(std::move(New));
    }
  std::vector<Outcome> Listed =
      Pool.preprocess(Candidates, "includes", listIncludes);
  std::multimap<std::string, std::string> Includers;
  for (auto [J, Made] : zip(Candidates, Listed))
    for (const std::string &Header : Headers)
      // The check of a file that has failed here says why.
      if (!Made.Found.Problems.empty() ||
          is_contained(unpack<std::vector<uint64_t>>(Made.Summary),
                       hashOfPath(Header)))
        Includers.emplace(Header, J.File);
  return Includers;
}

/// Replaces each header in \p Paths by the files that include it, and returns
/// the headers that have none.
static std::vector<std::string> replaceHeaders(std::vector<std::string> &Paths,
                                               ArrayRef<OtherCommand> Commands,
                                               SettingsTree &Tree,
                                               Workers &Pool) {
  std::vector<std::string> Headers;
  erase_if(Paths, [&](const std::string &Path) {
    bool IsHeader = isHeader(Path) && sys::fs::is_regular_file(Path) &&
                    none_of(Commands, [&](const OtherCommand &C) {
                      return C.File == Path;
                    });
    if (IsHeader && !Tree.excludes(Path))
      Headers.push_back(Path);
    return IsHeader;
  });
  if (Headers.empty())
    return {};
  auto Includers = findIncluders(Headers, Commands, Tree, Pool);
  append_range(Paths, make_second_range(Includers));
  erase_if(Headers,
           [&](const std::string &Header) { return Includers.count(Header); });
  return Headers;
}

Failure launchcheck::findJobs(const CommandLine &Line, const Settings &Run,
                              SettingsTree &Tree, Workers &Pool,
                              std::vector<Job> &Jobs,
                              std::vector<OtherCommand> &Others, Results &Out) {
  if (Line.CompilerFlags && (Line.valueOf("p") || Line.valueOf("cmake-target")))
    return "flags after '--' replace the compile database, so they do not go "
           "with -p or --cmake-target";
  if (Line.CompilerFlags && Line.Paths.empty())
    return "name the files to check before '--'";
  bool HasDatabase =
      !Line.CompilerFlags &&
      (!Run.Database.empty() || !Run.CMakeTarget.empty() ||
       Line.Paths.empty() || sys::fs::exists("compile_commands.json"));
  if (!HasDatabase && !Line.CompilerFlags)
    note(sys::fs::exists("build/compile_commands.json")
             ? "flags are guessed; '-p build' would take those of your build"
             : "there is no compile database here; -p names one, and flags "
               "can follow '--'");

  std::vector<std::string> Flags =
      Line.CompilerFlags.value_or(std::vector<std::string>());
  std::vector<OtherCommand> Commands;
  Selection Wanted{Line.Paths, Run.CMakeTarget, [&](const std::string &File) {
                     return Tree.excludes(File);
                   }};
  Wanted.Database = Run.Database.empty() ? "." : Run.Database;
  if (Failure F = HasDatabase ? readDatabase(Wanted.Database, Commands)
                              : guessCommands(Wanted.Paths, Flags,
                                              Run.Analysis.Targets, Commands))
    return F;

  transform(Wanted.Paths, Wanted.Paths.begin(), resolvePath);
  for (const std::string &Header :
       replaceHeaders(Wanted.Paths, Commands, Tree, Pool)) {
    std::string Text;
    bool MayLaunch = mentionsLaunch(Header) || readFile(Header, Text) ||
                     contains(Text, "<<<");
    if (!HasDatabase && (MayLaunch || StringRef(Header).ends_with(".cuh"))) {
      Commands.push_back(guessCommand(Header, Flags, Run.Analysis.Targets));
      Wanted.Paths.push_back(Header);
    } else {
      (MayLaunch ? Out.Problems : Out.Notices)
          .push_back({Header, "not checked: no CUDA file includes it"});
    }
  }
  if (Wanted.Paths.empty() && !Line.Paths.empty())
    return std::nullopt;
  Failure Result =
      selectJobs(std::move(Commands), Wanted, Jobs, Others, Out.Problems);
  // Nothing says that files with no database are one program.
  if (!HasDatabase)
    Others.clear();
  for (Job &J : Jobs)
    Tree.complete(J);
  noteAssumptions(Jobs);
  return Result;
}
