//===- Toolkit.h - Finding the CUDA Toolkit -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_NVCC_TOOLKIT_H
#define LAUNCHCHECK_NVCC_TOOLKIT_H

#include <string>
#include <vector>

namespace launchcheck {

struct Toolkit {
  /// Holds include/cuda.h. Empty if there is no toolkit.
  std::string Root;

  /// The toolkit of this nvcc if it has one, else the one in CUDA_HOME, the one
  /// that Clang would find, the one that conda or pip has installed, or the one
  /// that we were built with.
  static Toolkit find(const std::string &Nvcc = "");
  /// The one that a command names by its folder, which may be conda's.
  static Toolkit at(const std::string &Folder);

  /// CUDA 13 keeps Thrust and CUB here. Empty for a toolkit that does not.
  std::string ccclFolder() const;
  /// Those of pip's other packages for CUDA 12, CCCL's, and last its own.
  std::vector<std::string> includeFolders() const;
  /// 12090 for CUDA 12.9, or 0.
  unsigned version() const;
  /// For example "12.9".
  std::string release() const;
};

/// The path of a program, which is looked for on PATH unless its name has a
/// slash. Empty if there is none.
std::string findProgram(const std::string &Name);

} // namespace launchcheck

#endif // LAUNCHCHECK_NVCC_TOOLKIT_H
