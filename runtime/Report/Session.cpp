//===- Session.cpp - The state of one checked process ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/Session.h"
#include "Driver/Lock.h"
#include "launchcheck/Formats/Results.h"
#include "launchcheck/Rules/KernelNames.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <pthread.h>
#include <unistd.h>
#include <utility>

using namespace launchcheck;

static void print(const std::string &Text) { std::fputs(Text.c_str(), stderr); }

Session &Session::get() {
  static Session &Instance = *new Session;
  return Instance;
}

std::vector<std::string> Session::Setup::readSuppressions() {
  const std::string &Path = Settings.SuppressionsPath;
  std::string Lines;
  if (Failure F = Path.empty() ? Failure() : readFile(Path, Lines))
    return {*F};
  return Waived.parse(Lines, Path);
}

Session::Session() : Current(new Setup) {
  Options &Settings = Current.load()->Settings;
  const char *Text = environment::get(environment::Options);
  for (const std::string &Message : Settings.parse(Text ? Text : ""))
    warnOnce(concat(Message, "; see ", environment::Options,
                    ", where help=1 lists the options"));
  if (Settings.Help)
    print(concat(environment::Options,
                 " is a list of these, with colons between:\n",
                 Options::help("")));
  for (const Device &D : Settings.OtherTargets)
    if (!D.Known)
      warnOnce(unknownArchitectureMessage(D));
  for (const std::string &Message : Current.load()->readSuppressions())
    warnOnce(Message);
  hookExit();
  pthread_atfork([] { Lock::Mutex.lock(); }, [] { Lock::Mutex.unlock(); },
                 [] {
                   get().Seen = {};
                   get().ForPython.afterFork();
                   Lock::Mutex.unlock();
                 });
}

Failure Session::reconfigure(const Options &Chosen) {
  std::unique_ptr<Setup> New(new Setup{Chosen});
  if (std::vector<std::string> Messages = New->readSuppressions();
      !Messages.empty())
    return Messages.front();
  flushProfile();
  Current = New.release();
  Profiling = !Chosen.ProfilePath.empty();
  return std::nullopt;
}

/// Also called for what happens after the hook has run, in a late destructor.
void Session::hookExit() {
  if (!std::exchange(ExitHooked, true))
    on_exit([](int Status, void *) { get().finish(Status); }, nullptr);
}

Tally Session::count(const std::string &Where, const std::string &Symbol,
                     Rule Id, bool Corrected) {
  Tally Before;
  {
    Lock Guard;
    hookExit();
    Tally &T = Seen.Tallies[{Where, Id, Symbol}];
    Before = T;
    ++(Corrected ? T.Corrected : T.Uncorrected);
  }
  if (!Corrected && !Before.Uncorrected && !ForPython.parentsLog())
    markFailed();
  return Before;
}

void Session::countForcedTwin(const std::string &Outcome) {
  Lock Guard;
  ++Seen.ForcedTwins[Outcome];
}

void Session::tellRunner(const char *Status) {
  // launchcheck-run learns of it even if this process's status is ignored. The
  // file is gone if the process has outlived launchcheck-run.
  if (const char *Path = environment::get(environment::Status);
      Path && !access(Path, F_OK))
    if (Failure F = appendLine(Path, Status))
      warnOnce(*F);
}

void Session::markFailed() {
  tellRunner(status::Failed);
  Lock Guard;
  Seen.Failed = true;
  hookExit();
}

void Session::emit(const Finding &F, bool Prints) {
  if (Prints)
    print(formatFinding(F, wantsColour(STDERR_FILENO)));
  const char *ParentsLog = ForPython.parentsLog();
  for (const std::string &Log : {expandPath(options().LogPath),
                                 std::string(ParentsLog ? ParentsLog : "")})
    if (Failure Error =
            Log.empty() ? Failure() : appendLine(Log, toLogLine(F, getpid())))
      warnOnce(*Error);
  // The program may be about to die of this finding.
  flushProfile();
}

void Session::warnOnce(const std::string &Message) {
  if (Lock Guard; !Warnings.insert(Message).second)
    return;
  if (ForPython.isJudged())
    ForPython.addWarning(Message);
  else
    print(concat("launchcheck: warning: ", printable(Message), '\n'));
}

void Session::warnUnchecked(const std::string &Message) {
  warnOnce(Message);
  tellRunner(status::Unchecked);
}

void Session::recordLaunch(const KernelProfile &K, const Launch &L,
                           bool Refused, const Place &Where) {
  {
    Lock Guard;
    hookExit();
    if (!Seen.Counts) {
      const char *Status = environment::get(environment::Status);
      Seen.Counts =
          Status ? Journal::create(Status, expandPath(options().ProfilePath))
                 : nullptr;
    }
    Journal *Counts = Seen.Counts->get();
    if (Counts && Counts->add(K, L, Refused, Where))
      return;
    Seen.Kernels.addLaunch(K, L, Refused, Where);
    if (!Counts)
      return;
  }
  flushProfile();
}

void Session::flushProfile() {
  if (!Profiling)
    return;
  Profile Kernels;
  std::unique_ptr<Journal> Counts;
  {
    Lock Guard;
    std::swap(Kernels, Seen.Kernels);
    Counts = std::exchange(Seen.Counts, std::nullopt).value_or(nullptr);
  }
  // The journal stays until the merge is done, which may wait for a lock.
  if (Counts)
    Counts->addCountsTo(Kernels, /*Take=*/false);
  if (Failure F = Kernels.mergeInto(expandPath(options().ProfilePath)))
    warnOnce(*F);
  if (Counts)
    Counts->discard();
}

void Session::finish(int Status) {
  ForPython.printNow();
  flushProfile();
  History Final;
  {
    Lock Guard;
    std::swap(Final, Seen);
    ExitHooked = false;
  }
  for (const auto &[Key, T] : Final.Tallies) {
    const auto &[Where, Id, Symbol] = Key;
    std::string Kernel =
        Symbol.empty() ? "" : concat(" (", kernelTitle(demangle(Symbol)), ')');
    print(concat("launchcheck: ", printable(Where + Kernel), ": ",
                 ruleInfo(Id).Name, " in ", T.Corrected + T.Uncorrected,
                 T.Corrected + T.Uncorrected == 1 ? " launch, " : " launches, ",
                 T.Corrected, " corrected\n"));
  }
  for (const auto &[Outcome, Count] : Final.ForcedTwins)
    print(concat("launchcheck: force_twin: ", Count, ' ', Outcome, '\n'));
  // glibc lets a handler call exit again, and still runs the other handlers.
  if (Final.Failed && !Status && options().ExitCode)
    std::exit(options().ExitCode);
}
