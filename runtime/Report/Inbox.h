//===- Inbox.h - Findings that wait for the Python package ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The package comes for them. Were its code run from within a launch, it could
// wait for Python's lock while the launcher holds one of its own.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_INBOX_H
#define LAUNCHCHECK_RUNTIME_REPORT_INBOX_H

#include "launchcheck/Formats/Finding.h"
#include <atomic>
#include <chrono>
#include <map>

namespace launchcheck {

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

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_INBOX_H
