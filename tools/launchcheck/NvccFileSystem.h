//===- NvccFileSystem.h - Files, as Clang must see them for nvcc ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_NVCCFILESYSTEM_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_NVCCFILESYSTEM_H

#include "llvm/Support/VirtualFileSystem.h"

namespace launchcheck {

/// The real files, as nvcc would take them. A launch with spaces in its
/// chevrons has them closed up, and no other byte moves. Clang's prelude gets
/// no header that nvcc does not include, and none of the project's in place of
/// those in
/// \p CudaRoot.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
nvccFileSystem(const std::string &CudaRoot);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_NVCCFILESYSTEM_H
