//===- PythonLibrary.h - What a Python line calls ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RULES_PYTHONLIBRARY_H
#define LAUNCHCHECK_RULES_PYTHONLIBRARY_H

#include <string>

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

} // namespace launchcheck

#endif // LAUNCHCHECK_RULES_PYTHONLIBRARY_H
