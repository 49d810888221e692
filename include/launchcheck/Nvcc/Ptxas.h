//===- Ptxas.h - Register counts from ptxas -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_NVCC_PTXAS_H
#define LAUNCHCHECK_NVCC_PTXAS_H

#include "launchcheck/Formats/Profile.h"

namespace launchcheck {

/// Adds the kernels in the output of "ptxas -v".
void parsePtxasLog(std::string_view Log, Profile &Out);

} // namespace launchcheck

#endif // LAUNCHCHECK_NVCC_PTXAS_H
