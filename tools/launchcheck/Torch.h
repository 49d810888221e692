//===- Torch.h - The flags of a PyTorch extension -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_TORCH_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_TORCH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace launchcheck {

/// Whether a header of that name comes with torch, or with its Python.
bool isTorchHeader(llvm::StringRef Name);

/// What torch.utils.cpp_extension would give nvcc, or nothing if no torch is
/// installed.
std::vector<std::string> torchFlags();

bool hasTorchFolders(llvm::ArrayRef<std::string> Flags);

/// The flags that a setup.py spells out, as far as they are safe to take
/// without running it: the targets, and the macros that are about CUDA.
struct SetupFlags {
  std::vector<std::string> Macros, Targets;
  /// They may be for another kind of build.
  std::vector<std::string> OtherMacros;
};
/// TORCH_CUDA_ARCH_LIST gives the targets if the script names none.
SetupFlags readSetupScript(const std::string &Path);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_TORCH_H
