//===- PythonAdvice.h - Advice in a library's words -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RULES_PYTHONADVICE_H
#define LAUNCHCHECK_RULES_PYTHONADVICE_H

#include "launchcheck/Rules/Check.h"

namespace launchcheck {

/// How Python code came to a launch.
struct PythonLibrary {
  enum {
    /// The user gave the sizes in CUDA's own words.
    None,
    /// With these three, the user wrote the kernel and its launch.
    Triton,
    Numba,
    CuPy,
    /// The kernel and its sizes are the library's.
    Closed
  } Kind = None;
  /// For example "PyTorch".
  std::string Name;
  /// Whether it is known to answer a refusal with an exception. Others may end
  /// the process.
  bool Raises = false;
};

/// Empty where the advice for C++ holds.
std::string advisePythonUser(const Fault &F, const Launch &L, const Kernel &K,
                             const Device &D, const PythonLibrary &Library);

} // namespace launchcheck

#endif // LAUNCHCHECK_RULES_PYTHONADVICE_H
