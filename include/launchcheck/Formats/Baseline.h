//===- Baseline.h - Findings that are accepted ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An entry is a file, a rule and the text of the line, so that it survives
// moved lines. Files are relative to the baseline, so that it can be shared.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_FORMATS_BASELINE_H
#define LAUNCHCHECK_FORMATS_BASELINE_H

#include "launchcheck/Formats/File.h"
#include "launchcheck/Formats/Finding.h"
#include <map>

namespace launchcheck {

/// Gives files relative to a baseline, and asks the file system once for each.
class RelativePaths {
public:
  RelativePaths() = default;
  explicit RelativePaths(const std::string &Baseline);
  const std::string &of(const std::string &File);

private:
  std::string Folder;
  std::map<std::string, std::string> Known;
};

[[nodiscard]] Failure writeBaseline(const std::string &Path,
                                    const std::vector<Finding> &Findings);

class Baseline {
public:
  [[nodiscard]] Failure read(const std::string &Path);

  /// Whether the baseline hides \p F. That uses up the entry for its line.
  bool accept(const Finding &F);

private:
  /// The number of entries left for the line, or null if it never had one.
  int *entriesFor(Rule Id, const PlacedLine &Line);

  RelativePaths Files;
  std::map<std::string, int> Entries;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_FORMATS_BASELINE_H
