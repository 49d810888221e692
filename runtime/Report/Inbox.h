//===- Inbox.h - Findings that wait for the Python package ------*- C++ -*-===//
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

#include "launchcheck/Formats/File.h"
#include "launchcheck/Formats/Finding.h"
#include <atomic>
#include <chrono>
#include <map>

namespace launchcheck {

/// The caller must not hold the Lock.
class Inbox {
public:
  struct Item {
    /// As of the last launch.
    Finding Found;
    /// The Python line that any exception from the launch passes.
    Place Call;
    uint64_t Launches = 1;
    std::chrono::steady_clock::time_point Time =
        std::chrono::steady_clock::now();
  };

  struct Contents {
    std::vector<Item> Items;
    std::vector<std::string> Warnings;
  };

  /// With \p Judges, the reader alone decides what is shown and what fails, as
  /// a test runner does.
  void open(bool Judges);
  void close();
  bool isOpen() const { return IsOpen; }
  bool isJudged() const { return IsJudged; }
  /// Null unless a process above this one judges its findings.
  const char *parentsLog() const;
  /// The reader looks at this for each exception.
  const std::atomic<bool> &hasItems() const { return HasItems; }

  /// Returns false if it replaces one of the same place, kernel and rule.
  bool add(Item New);
  void addWarning(const std::string &Message);
  Contents take();

  /// Prints the finding in a moment, unless a traceback has taken it by then.
  /// Returns false if it cannot wait.
  bool printLater(const Finding &F);
  std::vector<std::string> takeUnprinted();
  void printNow();

  /// The caller holds the Lock.
  void afterFork();

private:
  bool merge(Item New);
  void mergeFromChildren();

  std::atomic<bool> IsOpen = false, IsJudged = false, HasItems = false;
  bool IsForked = false;
  Contents Waiting;
  std::map<std::tuple<std::string, Rule, std::string, bool>, size_t> Indices;
  std::map<uint64_t, std::string> Unprinted;
  uint64_t Tickets = 0;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_INBOX_H
