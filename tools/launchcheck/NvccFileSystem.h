//===- NvccFileSystem.h - Files, as Clang must see them for nvcc ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_NVCCFILESYSTEM_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_NVCCFILESYSTEM_H

#include "llvm/Support/VirtualFileSystem.h"

namespace launchcheck {

/// The real files, with two changes. A launch with spaces in its chevrons has
/// them closed up, and no other byte moves. And no header of the project can
/// stand in for one that Clang's prelude takes from the toolkit in \p CudaRoot.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
nvccFileSystem(const std::string &CudaRoot);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_NVCCFILESYSTEM_H
