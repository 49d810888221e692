//===- Table.h - Rows, as text or Markdown ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_REPORT_TABLE_H
#define LAUNCHCHECK_TOOLS_REPORT_TABLE_H

#include <string>
#include <string_view>
#include <vector>

namespace launchcheck {

using Row = std::vector<std::string>;

struct Table {
  /// The first is the heading.
  std::vector<Row> Rows;
  /// The columns from this one on hold words, and are aligned to the left.
  size_t FirstWords;

  std::string toText() const;
  std::string toMarkdown() const;
};

/// Markdown that shows \p Text as it is.
std::string escapeMarkdown(std::string_view Text);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_REPORT_TABLE_H
