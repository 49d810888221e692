//===- PythonCall.h - What Python code has called ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_PYTHONCALL_H
#define LAUNCHCHECK_RUNTIME_REPORT_PYTHONCALL_H

#include "Report/UserCode.h"
#include "launchcheck/Rules/PythonAdvice.h"

namespace launchcheck {

/// \p Inner are the frames between a launch and the user's Python line,
/// innermost first.
PythonLibrary libraryOf(const std::vector<Frame> &Inner, UserCode &Users);

/// For example "aten::cdist". Empty unless PyTorch's dispatcher is among them.
std::string torchOperation(const std::vector<Frame> &Inner);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_PYTHONCALL_H
