//===- UserCode.h - Which code is the user's own --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_FRAMES_USERCODE_H
#define LAUNCHCHECK_RUNTIME_FRAMES_USERCODE_H

#include "Frames/Frame.h"
#include "launchcheck/Rules/Frameworks.h"
#include <unordered_map>

namespace launchcheck {

/// All code but that of the system, CUDA, the interpreters and the frameworks.
class UserCode {
public:
  explicit UserCode(Frameworks Others = {}) : Others(std::move(Others)) {}

  bool holdsSource(const std::string &File);
  /// False for a native frame with no line.
  bool holds(const Frame &F);
  /// For a frame with no line, whether its module and function may be theirs.
  bool mayHold(const Frame &F);

private:
  bool isFramework(const std::string &File);

  Frameworks Others;
  /// A faulty launch may repeat millions of times.
  std::unordered_map<std::string, bool> Known;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_FRAMES_USERCODE_H
