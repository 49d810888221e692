//===- OtherTargets.h - The option arch= ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_CHECK_OTHERTARGETS_H
#define LAUNCHCHECK_RUNTIME_CHECK_OTHERTARGETS_H

#include "Driver/Facts.h"
#include <atomic>

namespace launchcheck {

/// Gives a kernel's registers in the program's machine code for that
/// capability, or 0 if it has none. Null unless the hooks see the program's
/// code.
inline std::atomic<uint32_t (*)(const Facts &, unsigned)> FindRegisters;

/// The program has asked how large a block this function or kernel may have. On
/// another device it would get another answer, and so launch another block.
void noteLimitQuery(const void *Handle);

/// Reports what works here and would fail on the architectures of arch=.
void checkOtherTargets(const Request &R, const Facts &Here);

} // namespace launchcheck

#endif
