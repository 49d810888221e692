//===- PythonEntry.cpp - What the Python package calls --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// python/launchcheck/_runtime.py is the other side.
//
//===----------------------------------------------------------------------===//

#include "Check/Profiling.h"
#include "Driver/Context.h"
#include "Host/Environment.h"
#include "Intercept/Watch.h"
#include "Report/Session.h"
#include "launchcheck/Formats/Results.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <unistd.h>

using namespace launchcheck;

#define ENTRY extern "C" __attribute__((visibility("default")))

using TextReader = void(const char *);
using FindingReader = void(const char *LogLine, const char *Text,
                           const char *TextBefore, const char *CallFile,
                           unsigned CallLine, uint64_t Launches, double Time,
                           bool IsAbridged);

/// Gives the message of a failure to \p OnFailure.
static void attempt(TextReader *OnFailure, Callback<Failure> Work) {
  Failure Result;
  slowPath([&] { Result = Work(); });
  if (Result)
    OnFailure(Result->c_str());
}

/// The first option that acts before a launch, which CUPTI cannot do.
static const char *optionForHooks(const Options &O) {
  return O.ChosenMode == Mode::Repair   ? "mode='repair'"
         : O.SkipEmpty                  ? "empty='skip'"
         : !O.OtherTargets.empty()      ? "arch"
         : O.Forced != ForcedTwin::None ? "force_twin"
                                        : nullptr;
}

/// The package refuses a runtime of another release.
ENTRY unsigned __launchcheck_py_version() { return abi::Version; }

/// \p Items has each option's name and then its value, and ends in null.
ENTRY void __launchcheck_py_configure(TextReader *OnFailure,
                                      const char *const *Items) {
  attempt(OnFailure, [&]() -> Failure {
    Options Chosen;
    // The session warns of any bad item here.
    Chosen.parse(environment::get(environment::Options));
    for (; *Items; Items += 2)
      if (Failure F = Chosen.set(Items[0], Items[1]))
        return F;
    if (const char *Option = optionForHooks(Chosen); Option && !isUnderRunner())
      return concat(Option,
                    " needs launchcheck-run, which sees a launch before it is "
                    "made: put 'launchcheck-run' before the command that "
                    "starts Python");
    forgetKnownLaunches();
    return Session::get().reconfigure(Chosen);
  });
}

/// Fails if nothing can be checked.
ENTRY void __launchcheck_py_attach(TextReader *OnFailure, Inbox::Reader Role) {
  attempt(OnFailure, [&] {
    Session::get().inbox().OpenedBy = Role;
    return !driver()         ? NoDriver
           : isUnderRunner() ? Failure()
                             : startWatch(Watched::All);
  });
}

ENTRY void __launchcheck_py_detach() {
  slowPath([] {
    if (!isUnderRunner())
      stopWatch();
    Session::get().inbox().OpenedBy = Inbox::Reader::None;
    Session::get().flushProfile();
  });
}

/// A profiler is about to subscribe to CUPTI.
ENTRY void __launchcheck_py_yield() {
  slowPath([] {
    if (!isUnderRunner() && stopWatch())
      Session::get().warnOnce("a profiler has taken CUPTI, so later launches "
                              "are not checked; under launchcheck-run both "
                              "work at once");
  });
}

ENTRY void __launchcheck_py_watch_children(const char *Path) {
  slowPath([&] { Session::get().watchChildren(Path); });
}

ENTRY bool __launchcheck_py_saw_cuda() { return SawCuda; }

/// A bool that costs no call to read.
ENTRY const void *__launchcheck_py_has_findings() {
  const void *Flag = nullptr;
  slowPath([&] { Flag = &Session::get().inbox().HasItems; });
  return Flag;
}

ENTRY void __launchcheck_py_check_rule(TextReader *OnFailure,
                                       const char *Name) {
  if (!parseRule(Name))
    OnFailure(unknownRuleMessage(Name).c_str());
}

ENTRY void __launchcheck_py_take(FindingReader *OnFinding,
                                 TextReader *OnWarning) {
  slowPath([&] {
    Inbox &Waiting = Session::get().inbox();
    Waiting.HasItems = false;
    auto Items = std::exchange(Waiting.Items, {});
    std::vector<std::string> Warnings = std::exchange(Waiting.Warnings, {});
    for (const auto &Entry : Items) {
      const Inbox::Item &Each = Entry.second;
      std::string Line = toLogLine(Each.Last, getpid()),
                  Text = formatFinding(Each.Last, /*Colour=*/false),
                  Before = formatFinding(Each.BeforeLast, /*Colour=*/false);
      asProgram([&] {
        OnFinding(
            Line.c_str(), Text.c_str(), Before.c_str(), Each.Call.File.c_str(),
            Each.Call.Line, Each.Launches,
            std::chrono::duration<double>(Each.Time.time_since_epoch()).count(),
            Each.IsAbridged);
      });
    }
    for (const std::string &Message : Warnings)
      asProgram([&] { OnWarning(printable(Message).c_str()); });
  });
}
