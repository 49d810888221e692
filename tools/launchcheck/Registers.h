//===- Registers.h - Counting with the project's compiler -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_REGISTERS_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_REGISTERS_H

#include "Database.h"

namespace launchcheck {

/// Runs \p Own, one of the job's commands, and adds its kernels to \p Out.
[[nodiscard]] Failure measureRegisters(const Job &J,
                                       const std::vector<std::string> &Own,
                                       Results &Out);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_REGISTERS_H
