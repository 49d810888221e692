//===- cublas_v2.h - For a toolkit with no cuBLAS -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// torch's own headers need only these types of NVIDIA's math libraries. The
// real headers also bring those below, and projects rely on that.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_COMPAT_TORCH_CUBLAS_V2_H
#define LAUNCHCHECK_TOOLS_COMPAT_TORCH_CUBLAS_V2_H

#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <library_types.h>

typedef struct cublasContext *cublasHandle_t;
typedef enum { CUBLAS_STATUS_SUCCESS } cublasStatus_t;

#endif // LAUNCHCHECK_TOOLS_COMPAT_TORCH_CUBLAS_V2_H
