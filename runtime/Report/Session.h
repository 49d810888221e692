//===- Session.h - The options and findings of one process ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_SESSION_H
#define LAUNCHCHECK_RUNTIME_REPORT_SESSION_H

#include "Frames/UserCode.h"
#include "Report/Options.h"
#include "Report/Suppressions.h"
#include "launchcheck/Formats/File.h"
#include "launchcheck/Runtime/Interface.h"
#include <atomic>
#include <chrono>
#include <map>
#include <set>

namespace launchcheck {

/// What a valid launch reads, in one cache line: the driver's work evicts ours
/// between launches.
struct alignas(16) HotState {
  /// launchcheck-run has work for valid launches, or may correct one.
  std::atomic<bool> JudgesValid, Corrects;
  std::atomic<bool> Profiles;
  /// How many refusals all threads have explained.
  std::atomic<uint64_t> Refusals;
};
inline HotState Hot;

/// Findings wait here for the Python package. Were its code run from within a
/// launch, it could wait for Python's lock while the launcher holds another.
struct Inbox {
  /// python/launchcheck/_runtime.py has these numbers.
  enum class Reader {
    None,
    /// It only lists them.
    Lists,
    /// It shows in full those that cause an exception, and we give one line.
    Shows,
    /// It alone decides what is shown and what fails, as a test runner does.
    Judges
  };

  /// The launches of one place, kernel and rule.
  struct Item {
    Finding Last, BeforeLast;
    /// The Python line that any exception from the last launch passes.
    Place Call;
    uint64_t Launches = 0;
    /// When that was refused. Its other findings have the same time.
    std::chrono::steady_clock::time_point Time;
    /// Whether only a line was printed of one.
    bool IsAbridged = false;
  };

  Reader OpenedBy = Reader::None;
  /// The reader looks at this for each exception.
  std::atomic<bool> HasItems = false;
  std::map<std::tuple<std::string, Rule, std::string, Severity>, Item> Items;
  std::vector<std::string> Warnings;
};

struct Tally {
  uint64_t Corrected = 0;
  uint64_t Uncorrected = 0;
};

/// It is for the slow path. A forked child inherits the options, and no
/// finding.
class Session {
public:
  /// Never destroyed, since static destructors may launch kernels.
  static Session &get();

  const Options &options() const { return Settings; }
  const Suppressions &suppressions() const { return Waived; }
  UserCode &userCode() { return Users; }
  Inbox &inbox() { return ForPython; }
  bool isJudged() const { return ForPython.OpenedBy == Inbox::Reader::Judges; }
  Mode mode(const abi::Site *Site) const;

  /// Replaces the options, unless their suppressions cannot be read whole.
  [[nodiscard]] Failure reconfigure(const Options &Chosen);

  /// Counts one launch against a place and rule. Returns the counts before it.
  /// \p Symbol is empty unless each kernel there is counted by itself.
  Tally count(const std::string &Where, const std::string &Symbol, Rule Id,
              bool Corrected);
  void countForcedTwin(const std::string &Outcome) {
    ++Seen.ForcedTwins[Outcome];
  }
  /// Takes the failures from the last such status file, and removes it.
  void watchChildren(std::string Path);

  /// Logs a finding, and prints \p Text.
  void emit(const Finding &F, const std::string &Text);
  /// Prints a message about the runtime itself, unless it was printed before.
  void warnOnce(const Failure &Message);
  /// The same, for a run that must not pass as clean.
  void warnUnchecked(const std::string &Message);

  /// Moves the launches recorded so far to the profile file.
  void flushProfile();
  /// Also for what happens after the hook has run, in a late destructor.
  void hookExit();

private:
  void start();
  void apply(const Options &Chosen);
  /// Returns the status that the process is to end with.
  int finish(int Status);

  Options Settings;
  Suppressions Waived;
  UserCode Users;
  Inbox ForPython;
  struct {
    std::map<std::tuple<std::string, Rule, std::string>, Tally> Tallies;
    std::map<std::string, uint64_t> ForcedTwins;
    std::string Children;
    bool Failed = false;
  } Seen;
  std::set<std::string> Warnings;
  bool IsExitHooked = false;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_SESSION_H
