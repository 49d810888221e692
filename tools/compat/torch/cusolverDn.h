//===- cusolverDn.h - For a toolkit with no cuSOLVER ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_COMPAT_TORCH_CUSOLVERDN_H
#define LAUNCHCHECK_TOOLS_COMPAT_TORCH_CUSOLVERDN_H

#include <cusolver_common.h>

typedef struct cusolverDnContext *cusolverDnHandle_t;

#endif // LAUNCHCHECK_TOOLS_COMPAT_TORCH_CUSOLVERDN_H
