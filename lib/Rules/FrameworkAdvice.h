//===- FrameworkAdvice.h - Advice in a framework's words ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_RULES_FRAMEWORKADVICE_H
#define LAUNCHCHECK_LIB_RULES_FRAMEWORKADVICE_H

#include "launchcheck/Rules/Check.h"

namespace launchcheck {

/// Empty unless the user of the kernel's framework has other means than a grid
/// and a block. \p Title is the result of kernelTitle.
std::string adviseFrameworkUser(const Fault &F, const Launch &L,
                                const Kernel &K, const Device &D,
                                std::string_view Title);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_RULES_FRAMEWORKADVICE_H
