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

// One token, as in the real header, so that it is no matter which comes first.
#define LAUNCHCHECK_DIGITS(Major, Minor) Major##0##Minor##0
#define LAUNCHCHECK_RELEASE(Major, Minor) LAUNCHCHECK_DIGITS(Major, Minor)
#define CUDA_VERSION                                                           \
  LAUNCHCHECK_RELEASE(__CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__)

#elif !defined(__cuda_cuda_h__)
// The program itself wants it.
#undef CUDA_VERSION
#include_next <cuda.h>
#endif // LAUNCHCHECK_TOOLS_COMPAT_PRELUDE_CUDA_H
