//===- Session.h - The state of one checked process -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_SESSION_H
#define LAUNCHCHECK_RUNTIME_REPORT_SESSION_H

#include "Report/Inbox.h"
#include "Report/Journal.h"
#include "Report/Options.h"
#include "Report/Suppressions.h"
#include "Report/UserCode.h"
#include "launchcheck/Formats/Profile.h"
#include "launchcheck/Runtime/Interface.h"
#include <atomic>
#include <set>

namespace launchcheck {

struct Tally {
  uint64_t Corrected = 0;
  uint64_t Uncorrected = 0;
};

/// Never destroyed, since static destructors may launch kernels. The Lock
/// guards every member that changes after construction.
class Session {
public:
  static Session &get();

  const Options &options() const { return Current.load()->Settings; }
  const Suppressions &suppressions() const { return Current.load()->Waived; }
  UserCode &userCode() { return Current.load()->Users; }
  Inbox &inbox() { return ForPython; }

  /// Replaces the options, unless their suppressions cannot be read whole.
  [[nodiscard]] Failure reconfigure(const Options &Chosen);

  Mode mode(const abi::Site *Site) const {
    // A test runner fails the test, and goes on.
    if (options().ChosenMode == Mode::Abort && ForPython.isJudged())
      return Mode::Report;
    return options().ChosenMode.value_or(
        Site && Site->Owner->BuiltForRepair ? Mode::Repair : Mode::Report);
  }

  /// Counts one launch against a place and rule. Returns the counts before it.
  /// \p Symbol is empty unless each kernel there is counted by itself.
  Tally count(const std::string &Where, const std::string &Symbol, Rule Id,
              bool Corrected);
  void countForcedTwin(const std::string &Outcome);

  /// Logs a finding, and prints it if \p Prints.
  void emit(const Finding &F, bool Prints);
  /// Prints a message about the runtime itself, unless it was printed before.
  void warnOnce(const std::string &Message);
  /// The same, for a run that must not pass as clean.
  void warnUnchecked(const std::string &Message);
  /// Adds a line to launchcheck-run's status file, if there is one.
  void tellRunner(const char *Status);

  /// These are static, since every valid launch asks.
  /// \{
  static void setProfiling(bool IsOn) { Profiling = IsOn; }
  static bool isProfiling() { return Profiling; }
  /// \}
  /// \p Where may be empty, unless the launch is its kernel's largest so far.
  void recordLaunch(const KernelProfile &K, const Launch &L, bool Refused,
                    const Place &Where);
  /// Moves the launches recorded so far to the profile file.
  void flushProfile();

private:
  Session();
  void markFailed();
  void hookExit();
  void finish(int Status);

  struct Setup {
    Options Settings;
    Suppressions Waived = {};
    UserCode Users{Settings.Libraries};

    /// Returns a message for each line that it had to ignore.
    std::vector<std::string> readSuppressions();
  };
  /// One that is replaced stays, since another thread may be reading it.
  std::atomic<Setup *> Current;
  Inbox ForPython;
  static inline std::atomic<bool> Profiling;

  /// What a forked child does not inherit.
  struct History {
    std::map<std::tuple<std::string, Rule, std::string>, Tally> Tallies;
    std::map<std::string, uint64_t> ForcedTwins;
    Profile Kernels;
    /// Unset until the first launch, and null without launchcheck-run.
    std::optional<std::unique_ptr<Journal>> Counts;
    bool Failed = false;
  } Seen;
  std::set<std::string> Warnings;
  bool ExitHooked = false;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_SESSION_H
