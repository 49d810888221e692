//===- Suppressions.h - Findings that the user has waived -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_SUPPRESSIONS_H
#define LAUNCHCHECK_RUNTIME_REPORT_SUPPRESSIONS_H

#include "Frames/Frame.h"

namespace launchcheck {

class Suppressions {
public:
  /// Parses lines of RULE:KIND:PATTERN. Returns a message for each bad line.
  std::vector<std::string> parse(std::string_view Text, std::string_view Path);

  bool empty() const { return Entries.empty(); }

  /// A file or module matches in any of the \p Frames.
  bool matches(Rule Id, const std::string &Symbol,
               const std::vector<Frame> &Frames) const;

private:
  struct Entry {
    /// Unset for every rule.
    std::optional<Rule> Id;
    std::string Kind;
    std::string Pattern;
  };
  std::optional<std::string> parseLine(std::string_view Line);

  std::vector<Entry> Entries;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_SUPPRESSIONS_H
