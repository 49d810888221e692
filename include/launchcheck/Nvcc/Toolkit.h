//===- Toolkit.h - Finding the CUDA Toolkit -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_NVCC_TOOLKIT_H
#define LAUNCHCHECK_NVCC_TOOLKIT_H

#include <string>

namespace launchcheck {

struct Toolkit {
  /// Holds include/cuda.h. Empty if there is no toolkit.
  std::string Root;

  /// The toolkit of this nvcc if it has one, else the one that Clang would
  /// find, else the one in CUDA_HOME, else the one that we were built with.
  static Toolkit find(const std::string &Nvcc = "");

  /// CUDA 13 keeps Thrust and CUB here. Empty for a toolkit that does not.
  std::string ccclFolder() const;
  /// 12090 for CUDA 12.9, or 0.
  unsigned version() const;
};

/// The path of a program, which is looked for on PATH unless its name has a
/// slash. Empty if there is none.
std::string findProgram(const std::string &Name);

} // namespace launchcheck

#endif // LAUNCHCHECK_NVCC_TOOLKIT_H
