//===- cublasLt.h - For a toolkit with no cuBLAS --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_COMPAT_TORCH_CUBLASLT_H
#define LAUNCHCHECK_TOOLS_COMPAT_TORCH_CUBLASLT_H

typedef struct cublasLtContext *cublasLtHandle_t;

#endif // LAUNCHCHECK_TOOLS_COMPAT_TORCH_CUBLASLT_H
