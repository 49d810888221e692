//===- cuda.h - What Clang's prelude needs of cuda.h ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// nvcc includes no cuda.h, so a project's macros may clash with the real one.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_COMPAT_PRELUDE_CUDA_H
#define LAUNCHCHECK_TOOLS_COMPAT_PRELUDE_CUDA_H

#include <stdint.h>

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;

#define CUDA_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)

#elif !defined(__cuda_cuda_h__)
// The program itself wants it.
#undef CUDA_VERSION
#include_next <cuda.h>
#endif // LAUNCHCHECK_TOOLS_COMPAT_PRELUDE_CUDA_H
