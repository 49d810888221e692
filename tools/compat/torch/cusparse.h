//===- cusparse.h - For a toolkit with no cuSPARSE ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_COMPAT_TORCH_CUSPARSE_H
#define LAUNCHCHECK_TOOLS_COMPAT_TORCH_CUSPARSE_H

typedef struct cusparseContext *cusparseHandle_t;
typedef enum { CUSPARSE_STATUS_SUCCESS } cusparseStatus_t;

#endif // LAUNCHCHECK_TOOLS_COMPAT_TORCH_CUSPARSE_H
