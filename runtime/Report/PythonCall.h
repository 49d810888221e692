//===- PythonCall.h - What Python code has called ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_PYTHONCALL_H
#define LAUNCHCHECK_RUNTIME_REPORT_PYTHONCALL_H

#include "Report/UserCode.h"
#include "launchcheck/Rules/PythonLibrary.h"

namespace launchcheck {

/// \p Inner are the frames between a launch and the user's Python line,
/// innermost first.
PythonLibrary libraryOf(const std::vector<Frame> &Inner,
                        std::string_view Symbol, UserCode &Users);

/// For example "in aten::cdist, during the backward pass". Empty if the frames
/// tell of no work of PyTorch's.
std::string describeTorchWork(const std::vector<Frame> &Inner);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_PYTHONCALL_H
