//===- cusolver_common.h - For a toolkit with no cuSOLVER -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_COMPAT_TORCH_CUSOLVER_COMMON_H
#define LAUNCHCHECK_TOOLS_COMPAT_TORCH_CUSOLVER_COMMON_H

typedef enum { CUSOLVER_STATUS_SUCCESS } cusolverStatus_t;

#endif // LAUNCHCHECK_TOOLS_COMPAT_TORCH_CUSOLVER_COMMON_H
