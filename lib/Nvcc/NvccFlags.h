//===- NvccFlags.h - nvcc's options, as Clang's ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_NVCC_NVCCFLAGS_H
#define LAUNCHCHECK_LIB_NVCC_NVCCFLAGS_H

#include "launchcheck/Nvcc/Command.h"

namespace launchcheck {

/// Fills in the flags, the language and the images. It leaves out every option
/// that it does not know, since few change how a file parses. \p Version is
/// the toolkit's, and \p HostCompiler is set if an option names one.
[[nodiscard]] Failure translateNvcc(llvm::ArrayRef<std::string> Arguments,
                                    unsigned Version, std::string &HostCompiler,
                                    Command &Out);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_NVCC_NVCCFLAGS_H
