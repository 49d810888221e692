//===- UserCode.h - Which frames are the user's own -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_USERCODE_H
#define LAUNCHCHECK_RUNTIME_REPORT_USERCODE_H

#include "Report/Frames.h"
#include "launchcheck/Rules/Frameworks.h"
#include <unordered_map>

namespace launchcheck {

/// All code but that of the system, CUDA, Python and the frameworks. The caller
/// must not hold the Lock.
class UserCode {
public:
  explicit UserCode(const Frameworks &Others) : Others(Others) {}

  bool holdsSource(const std::string &File);
  /// False for a frame with no line.
  bool holds(const Frame &F);
  /// For a frame with no line, whether its module and function may be theirs.
  bool mayHold(const Frame &F);

private:
  bool holdsPython(const Frame &F);
  bool isFramework(const std::string &File);

  const Frameworks &Others;
  /// A faulty launch may repeat millions of times.
  std::unordered_map<std::string, bool> Known;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_USERCODE_H
