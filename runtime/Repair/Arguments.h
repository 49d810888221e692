//===- Arguments.h - A launch's arguments, for its twin -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPAIR_ARGUMENTS_H
#define LAUNCHCHECK_RUNTIME_REPAIR_ARGUMENTS_H

#include "Driver/Request.h"
#include <vector>

namespace launchcheck {

/// Gives a pointer to each of the \p Count arguments, which the launch has as
/// an array or as one buffer. Returns false if it does not have them all.
bool listArguments(const Request &R, CUfunction Kernel, size_t Count,
                   std::vector<void *> &Out);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPAIR_ARGUMENTS_H
