//===- NvccFlags.h - nvcc's options, as Clang's ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_NVCC_NVCCFLAGS_H
#define LAUNCHCHECK_LIB_NVCC_NVCCFLAGS_H

#include "launchcheck/Nvcc/Command.h"

namespace launchcheck {

/// Replaces each options file and response file by its contents.
[[nodiscard]] Failure expandFiles(std::vector<std::string> &Arguments,
                                  const std::string &Directory, bool IsNvcc,
                                  unsigned &FilesRead, unsigned Depth = 0);

/// Fills in the flags, the language and the targets. It leaves out every option
/// that it does not know, since few change how a file parses.
[[nodiscard]] Failure translateNvcc(llvm::ArrayRef<std::string> Arguments,
                                    unsigned CudaMajor, Command &Out);

/// Adds those options of a host compiler that change how a file parses.
void translateHostFlags(llvm::ArrayRef<std::string> Arguments, Command &Out);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_NVCC_NVCCFLAGS_H
