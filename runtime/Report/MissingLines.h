//===- MissingLines.h - The lines that libbacktrace loses -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where two files have the same inline function, GNU ld leaves both with ranges
// that cover it. GCC 12's libbacktrace then finds no line for the inline
// functions and templates that follow, and users call frameworks from those.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_MISSINGLINES_H
#define LAUNCHCHECK_RUNTIME_REPORT_MISSINGLINES_H

#include <cstdint>
#include <string>
#include <vector>

namespace launchcheck {

struct SourceFrame {
  /// Mangled.
  std::string Function;
  std::string File;
  unsigned Line;
};

/// For each offset into \p Module, its frames that have a line, innermost
/// first. They are all empty where addr2line is not installed.
std::vector<std::vector<SourceFrame>>
askAddr2line(const std::string &Module, const std::vector<uintptr_t> &Offsets);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_MISSINGLINES_H
