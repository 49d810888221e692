//===- HostCompiler.h - The host compiler's part in a parse ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_NVCC_HOSTCOMPILER_H
#define LAUNCHCHECK_LIB_NVCC_HOSTCOMPILER_H

#include "launchcheck/Nvcc/Command.h"
#include "llvm/ADT/StringRef.h"

namespace launchcheck {

/// Adds those options of a host compiler that change how a file parses.
void translateHostFlags(llvm::ArrayRef<std::string> Arguments, Command &Out);

/// Adds what makes Clang use the C++ library and the target of \p Compiler,
/// which is a program or its folder. It adds nothing unless that is a GCC, and
/// does not run it.
void adoptHostCompiler(llvm::StringRef Compiler, const std::string &Directory,
                       Command &Out);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_NVCC_HOSTCOMPILER_H
