//===- Entry.cpp - What the Python package calls --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// python/launchcheck/_runtime.py is the other side. Under launchcheck-run it
// may come from another release, so a function that changes gets a new name.
//
// A function that returns text returns null on success. The text lasts until
// the thread's next call.
//
//===----------------------------------------------------------------------===//

#include "Check/Profiling.h"
#include "Driver/Context.h"
#include "Driver/Libraries.h"
#include "Intercept/Loader/Passage.h"
#include "Intercept/Python/Watch.h"
#include "Report/Session.h"
#include "launchcheck/Formats/Results.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <unistd.h>

using namespace launchcheck;

#define ENTRY extern "C" __attribute__((visibility("default")))

static const char *toText(const Failure &F) {
  static thread_local std::string Kept;
  Kept = F.value_or("");
  return F ? Kept.c_str() : nullptr;
}

static bool hasLoader() { return environment::get(environment::Injected); }

/// The first option that acts before a launch, which CUPTI cannot do.
static const char *optionForLoader(const Options &O) {
  return O.ChosenMode == Mode::Repair   ? "mode='repair'"
         : O.SkipEmpty                  ? "empty='skip'"
         : !O.OtherTargets.empty()      ? "arch"
         : O.Forced != ForcedTwin::None ? "force_twin"
                                        : nullptr;
}

static Failure configure(const char *const *Items) {
  Session &S = Session::get();
  Options Chosen;
  // The session has warned of any bad item here.
  if (const char *Text = environment::get(environment::Options))
    Chosen.parse(Text);
  for (; *Items; Items += 2)
    if (Failure F = Chosen.set(Items[0], Items[1]))
      return F;
  if (const char *Option = optionForLoader(Chosen); Option && !hasLoader())
    return concat(Option,
                  " needs launchcheck-run, which sees a launch before "
                  "it is made: put 'launchcheck-run' before the command "
                  "that starts Python");
  if (Failure F = S.reconfigure(Chosen))
    return F;
  forgetLargestLaunches();
  if (hasLoader())
    preparePassage();
  return std::nullopt;
}

/// \p Items has each option's name and then its value, and ends in null.
ENTRY const char *__launchcheck_python_configure(const char *const *Items) {
  return toText(configure(Items));
}

/// The argument is that of Inbox::open. Fails if nothing can be checked.
ENTRY const char *__launchcheck_python_attach(bool Judges) {
  Session::get().inbox().open(Judges);
  return toText(!driver() ? NoDriver : hasLoader() ? Failure() : startWatch());
}

/// For after any library may have been loaded.
ENTRY void __launchcheck_python_yield_to_profilers() { yieldToProfilers(); }

ENTRY void __launchcheck_python_detach() {
  stopWatch();
  Session::get().inbox().close();
  Session::get().flushProfile();
}

ENTRY bool __launchcheck_python_saw_cuda() { return SawCuda; }

/// A bool that costs no call to read.
ENTRY const void *__launchcheck_python_has_findings() {
  return &Session::get().inbox().hasItems();
}

ENTRY void __launchcheck_python_take_unprinted(void (*OnText)(const char *)) {
  for (const std::string &Text : Session::get().inbox().takeUnprinted())
    OnText(Text.c_str());
}

ENTRY const char *__launchcheck_python_check_rule(const char *Name) {
  return toText(parseRule(Name) ? Failure() : unknownRuleMessage(Name));
}

using FindingReader = void(const char *LogLine, const char *Text,
                           const char *CallFile, unsigned CallLine,
                           uint64_t Launches, double SecondsAgo);

ENTRY void __launchcheck_python_take(FindingReader *OnFinding,
                                     void (*OnWarning)(const char *)) {
  auto [Items, Warnings] = Session::get().inbox().take();
  for (const Inbox::Item &Each : Items)
    OnFinding(toLogLine(Each.Found, getpid()).c_str(),
              formatFinding(Each.Found, /*Colour=*/false).c_str(),
              Each.Call.File.c_str(), Each.Call.Line, Each.Launches,
              std::chrono::duration<double>(std::chrono::steady_clock::now() -
                                            Each.Time)
                  .count());
  for (const std::string &Message : Warnings)
    OnWarning(printable(Message).c_str());
}
