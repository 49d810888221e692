//===- Inbox.h - Findings that wait for the Python package ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_INBOX_H
#define LAUNCHCHECK_RUNTIME_REPORT_INBOX_H

#include "launchcheck/Formats/Finding.h"
#include <atomic>
#include <map>

namespace launchcheck {

/// The caller must not hold the Lock.
class Inbox {
public:
  /// The place, the rule, the kernel, and whether the launch was corrected.
  using Key = std::tuple<std::string, Rule, std::string, bool>;

  struct Item {
    Finding Found;
    /// The Python line that any exception from the launch passes.
    Place Call;
    /// Whether the reader has to show it, since the runtime has not.
    bool IsUnshown = false;
    uint64_t Launches = 1;
  };

  struct Contents {
    std::vector<Item> Items;
    std::vector<std::string> Warnings;
  };

  /// \p Wake may be null. With \p Judges the reader alone decides what is shown
  /// and what fails, as a test runner does.
  void open(void (*Wake)(), bool Judges);
  void close();
  bool isOpen() const { return IsOpen; }
  bool isJudged() const { return IsJudged; }

  /// Returns false unless an item with this key is waiting, and then counts the
  /// launch against that.
  bool addRepeat(const Key &Which);
  void add(const Key &Which, Item New);
  void addWarning(const std::string &Message);
  /// Runs Python code, so it is only for a thread that came from there.
  void wakeReader() const;
  Contents take();

  /// A child's findings would never reach its parent's judge. The caller holds
  /// the Lock.
  void afterFork();

private:
  std::atomic<bool> IsOpen = false, IsJudged = false;
  std::atomic<void (*)()> Waker = nullptr;
  Contents Waiting;
  std::map<Key, size_t> Indices;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_INBOX_H
