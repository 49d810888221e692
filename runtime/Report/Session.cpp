//===- Session.cpp - The options and findings of one process --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/Session.h"
#include "Host/Environment.h"
#include "Host/SlowPath.h"
#include "Report/Journal.h"
#include "launchcheck/Formats/Results.h"
#include "launchcheck/Rules/KernelNames.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <pthread.h>
#include <unistd.h>
#include <utility>

using namespace launchcheck;

/// Another thread may hold the stream, or be its reader. The stream itself may
/// be wide, or buffered when the program dies.
static void print(const std::string &Text) {
  stepAside([&] {
    std::fflush(stderr);
    dprintf(fileno(stderr), "%s", Text.c_str());
  });
}

Session &Session::get() {
  static Session *Instance;
  if (!Instance)
    (Instance = new Session)->start();
  return *Instance;
}

/// Returns a message for each line that it had to ignore.
static std::vector<std::string> readSuppressions(const Options &Chosen,
                                                 Suppressions &Out) {
  const std::string &Path = Chosen.SuppressionsPath;
  std::string Lines;
  if (Failure F = Path.empty() ? Failure() : readFile(Path, Lines))
    return {*F};
  return Out.parse(Lines, Path);
}

void Session::apply(const Options &Chosen) {
  Settings = Chosen;
  Users = UserCode(Chosen.Libraries);
  Hot.JudgesValid =
      !Chosen.OtherTargets.empty() || Chosen.Forced != ForcedTwin::None;
  Hot.Corrects = isUnderRunner() &&
                 (Chosen.ChosenMode == Mode::Repair || Chosen.SkipEmpty);
  Hot.Profiles = !Chosen.ProfilePath.empty();
  // A clean run has a log too.
  if (!Chosen.LogPath.empty())
    warnOnce(createFile(expandPath(Chosen.LogPath)));
}

void Session::start() {
  hookExit();
  static auto Forget = [this] {
    ForPython.OpenedBy = std::min(ForPython.OpenedBy, Inbox::Reader::Lists);
    ForPython.Items.clear();
    Seen = {};
    journal::startAnew();
  };
  pthread_atfork(nullptr, nullptr, [] { slowPath(Forget); });
  Options Chosen;
  std::vector<std::string> BadItems =
      Chosen.parse(environment::get(environment::Options));
  std::vector<std::string> BadLines = readSuppressions(Chosen, Waived);
  apply(Chosen);
  for (const std::string &Message : BadItems)
    warnOnce(concat(Message, "; see ", environment::Options,
                    ", where help=1 lists the options"));
  if (Chosen.Help)
    print(concat(environment::Options,
                 " is a list of these, with colons between:\n",
                 Options::help("")));
  for (const Device &D : Chosen.OtherTargets)
    if (!D.Known)
      warnOnce(unknownArchitectureMessage(D));
  for (const std::string &Message : BadLines)
    warnOnce(Message);
}

Failure Session::reconfigure(const Options &Chosen) {
  Suppressions New;
  if (std::vector<std::string> Bad = readSuppressions(Chosen, New);
      !Bad.empty())
    return Bad.front();
  flushProfile();
  Waived = New;
  apply(Chosen);
  return std::nullopt;
}

Mode Session::mode(const abi::Site *Site) const {
  // A test runner fails the test, and goes on.
  if (Settings.ChosenMode == Mode::Abort && isJudged())
    return Mode::Report;
  return Settings.ChosenMode.value_or(
      Site && Site->Owner->BuiltForRepair ? Mode::Repair : Mode::Report);
}

void Session::hookExit() {
  if (std::exchange(IsExitHooked, true))
    return;
  on_exit(
      [](int Status, void *) {
        int Wanted = Status;
        slowPath([&] { Wanted = get().finish(Status); });
        // glibc lets a handler call exit again, and still runs the others.
        if (Wanted != Status)
          std::exit(Wanted);
      },
      nullptr);
}

/// Empty unless a process above this one judges its findings.
static std::string judgesLog() {
  std::string Path = environment::get(environment::Judge);
  // The file is gone if the process has outlived its judge.
  return access(Path.c_str(), F_OK) ? "" : Path;
}

Tally Session::count(const std::string &Where, const std::string &Symbol,
                     Rule Id, bool Corrected) {
  hookExit();
  Tally &T = Seen.Tallies[{Where, Id, Symbol}], Before = T;
  ++(Corrected ? T.Corrected : T.Uncorrected);
  if (!Corrected && !Before.Uncorrected && judgesLog().empty()) {
    Seen.Failed = true;
    if (Settings.ExitCode)
      tellRunner(status::Failed);
  }
  return Before;
}

void Session::watchChildren(std::string Path) {
  std::string Lines, Before = std::exchange(Seen.Children, std::move(Path));
  Seen.Failed |= !readFile(Before, Lines) && contains(Lines, status::Failed);
  unlink(Before.c_str());
}

void Session::emit(const Finding &F, const std::string &Text) {
  std::string Line = toLogLine(F, getpid());
  if (!Settings.LogPath.empty())
    warnOnce(appendLine(expandPath(Settings.LogPath), Line));
  if (std::string Log = isJudged() ? "" : judgesLog(); !Log.empty())
    warnOnce(appendLine(
        Log, concat(Line, '\n', formatFinding(F, /*Colour=*/false), '\0')));
  // The program may be about to die of this finding.
  if (!journal::outlivesProcess())
    flushProfile();
  print(Text);
}

void Session::warnOnce(const Failure &Message) {
  if (!Message || !Warnings.insert(*Message).second)
    return;
  if (isJudged())
    ForPython.Warnings.push_back(*Message);
  else
    print(concat("launchcheck: warning: ", printable(*Message), '\n'));
}

void Session::warnUnchecked(const std::string &Message) {
  if (!Warnings.count(Message))
    tellRunner(status::Unchecked);
  warnOnce(Message);
}

void Session::flushProfile() {
  // A process with no launch adds no file of its own.
  if (Hot.Profiles &&
      (journal::isUsed() || !contains(Settings.ProfilePath, "%p")))
    warnOnce(journal::flush(expandPath(Settings.ProfilePath)));
}

int Session::finish(int Status) {
  flushProfile();
  journal::removeFile();
  watchChildren("");
  IsExitHooked = false;
  auto Final = std::exchange(Seen, {});
  for (const auto &[Key, T] : Final.Tallies) {
    const auto &[Where, Id, Symbol] = Key;
    std::string Kernel =
        Symbol.empty() ? "" : concat(" (", kernelTitle(demangle(Symbol)), ')');
    print(concat("launchcheck: ", printable(Where + Kernel), ": ",
                 ruleInfo(Id).Name, " in ",
                 counted(T.Corrected + T.Uncorrected, "launch", "es"), ", ",
                 T.Corrected, " corrected\n"));
  }
  for (const auto &[Outcome, Count] : Final.ForcedTwins)
    print(concat("launchcheck: force_twin: ", Count, ' ', Outcome, '\n'));
  return Final.Failed && !Status ? Settings.ExitCode : Status;
}
