//===- Ptxas.h - Register counts from ptxas -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_NVCC_PTXAS_H
#define LAUNCHCHECK_NVCC_PTXAS_H

#include "launchcheck/Formats/Profile.h"
#include <set>

namespace launchcheck {

/// Adds the kernels in the output of "ptxas -v", or of "nvlink -v" for the
/// architecture \p LinkedFor.
void parsePtxasLog(std::string_view Log, Profile &Out,
                   std::string_view LinkedFor = "");

/// The architectures that ptxas compiled a kernel for, such as "sm_90a".
std::set<std::string> assembledTargets(std::string_view Log);

/// The symbols that nvlink missed.
std::vector<std::string> undefinedSymbols(std::string_view Log);

} // namespace launchcheck

#endif // LAUNCHCHECK_NVCC_PTXAS_H
