//===- Advice.h - Advice in a library's words -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_RULES_ADVICE_H
#define LAUNCHCHECK_LIB_RULES_ADVICE_H

#include "launchcheck/Rules/Check.h"
#include "launchcheck/Rules/PythonLibrary.h"

namespace launchcheck {

/// What advice is made from.
struct FaultyLaunch {
  const Fault &F;
  const Kernel &K;
  const Device &D;
  /// In the block that was asked for, and in the largest that would run.
  uint64_t Threads;
  uint32_t Most;
};

inline uint32_t roundDownToPowerOfTwo(uint32_t Value) {
  while (Value & (Value - 1))
    Value &= Value - 1;
  return Value;
}

/// Empty unless the user of the kernel's framework has other means than a grid
/// and a block. \p Title is the result of kernelTitle.
std::string adviseFrameworkUser(const FaultyLaunch &Faulty,
                                std::string_view Title);

/// Empty where the advice for C++ holds.
std::string advisePythonUser(const FaultyLaunch &Faulty,
                             const PythonLibrary &Library);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_RULES_ADVICE_H
