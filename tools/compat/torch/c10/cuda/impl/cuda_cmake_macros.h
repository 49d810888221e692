//===- cuda_cmake_macros.h - For a CPU-only torch -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Only a torch that was built with CUDA has this file. It sets no macro that
// changes a parse.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_COMPAT_TORCH_C10_CUDA_IMPL_CUDA_CMAKE_MACROS_H
#define LAUNCHCHECK_TOOLS_COMPAT_TORCH_C10_CUDA_IMPL_CUDA_CMAKE_MACROS_H

#endif // LAUNCHCHECK_TOOLS_COMPAT_TORCH_C10_CUDA_IMPL_CUDA_CMAKE_MACROS_H
