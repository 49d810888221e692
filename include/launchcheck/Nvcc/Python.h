//===- Python.h - The Python environments at hand -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_NVCC_PYTHON_H
#define LAUNCHCHECK_NVCC_PYTHON_H

#include <string>
#include <vector>

namespace launchcheck {

struct PythonEnvironment {
  std::string Prefix;
  /// The folder of Python.h.
  std::string Headers;
  /// The folders that it imports from.
  std::vector<std::string> Path;
};

/// The one that runs our package, then the active ones, and then each on PATH.
/// The first call asks each interpreter, and has it import no package.
const std::vector<PythonEnvironment> &pythonEnvironments();

} // namespace launchcheck

#endif // LAUNCHCHECK_NVCC_PYTHON_H
