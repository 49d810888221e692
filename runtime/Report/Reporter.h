//===- Reporter.h - Places a finding and reports it once ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_REPORTER_H
#define LAUNCHCHECK_RUNTIME_REPORT_REPORTER_H

#include "Driver/Request.h"
#include "launchcheck/Rules/PythonLibrary.h"
#include "launchcheck/Rules/Rule.h"
#include <functional>

namespace launchcheck {

/// One launch that broke one rule.
struct Occurrence {
  /// Null if the stack has to tell the place.
  const abi::Site *Site;
  /// The kernel's, or empty.
  std::string Symbol;
  Rule Id;
  bool Corrected = false;
};

/// What is said of it. Each part after the message is a note, unless it is
/// empty.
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

using Describer = std::function<Report(const PythonLibrary &)>;

/// Counts a finding at the launch's place, and prints it if it is new there.
/// \p Describe is called only then, or for the Python package. Returns false if
/// the finding is suppressed.
bool report(const Occurrence &Of, const Describer &Describe);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_REPORTER_H
