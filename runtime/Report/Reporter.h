//===- Reporter.h - Makes a finding of a faulty launch --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_REPORTER_H
#define LAUNCHCHECK_RUNTIME_REPORT_REPORTER_H

#include "launchcheck/Rules/PythonLibrary.h"
#include "launchcheck/Rules/Rule.h"
#include "launchcheck/Runtime/Interface.h"
#include <functional>
#include <vector>

namespace launchcheck {

/// One launch that broke some rules.
struct Occurrence {
  /// Null if the stack has to tell the place.
  const abi::Site *Site;
  /// The kernel's, or empty.
  std::string Symbol;
  std::vector<Rule> Broken;
  bool Corrected = false;
};

/// What is said of one rule. Each part after the message is a note, unless it
/// is empty.
struct Report {
  std::string Message;
  /// Which kernel was launched, and how.
  std::string Subject;
  std::string Advice;
  /// The correction, or why there was none.
  std::string Outcome;
  std::string DriverSays;
  /// That of a Kokkos loop, if the block gives it away.
  std::vector<uint64_t> Tile;
};

/// Counts a finding for each rule at the launch's place, and prints it if it is
/// new there. \p Describe gets the rule's index, and is called only then, or
/// for the Python package. With mode=abort, a finding that is neither corrected
/// nor suppressed ends the program.
void report(
    const Occurrence &Of,
    const std::function<Report(size_t, const PythonLibrary &)> &Describe);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_REPORTER_H
