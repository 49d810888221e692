//===- curand_mtgp32_kernel.h - For a toolkit with no cuRAND --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang's prelude for CUDA includes this header of cuRAND's, and uses none of
// it.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_COMPAT_PRELUDE_CURAND_MTGP32_KERNEL_H
#define LAUNCHCHECK_TOOLS_COMPAT_PRELUDE_CURAND_MTGP32_KERNEL_H

#else
// The program itself wants it.
#include_next <curand_mtgp32_kernel.h>
#endif // LAUNCHCHECK_TOOLS_COMPAT_PRELUDE_CURAND_MTGP32_KERNEL_H
