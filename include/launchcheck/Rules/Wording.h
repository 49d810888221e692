//===- Wording.h - What a fault says to the user --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RULES_WORDING_H
#define LAUNCHCHECK_RULES_WORDING_H

#include "launchcheck/Rules/Check.h"

namespace launchcheck {

struct Wording {
  /// What is wrong, with the numbers.
  std::string Message;
  /// What to do about it.
  std::string Advice;
};

Wording describeFault(const Fault &F, const Launch &L, const Kernel &K,
                      const Device &D, std::string_view KernelName);

/// Drops the parameters of a demangled kernel name, and elides the deepest
/// template arguments until it fits in a message.
std::string shortenName(std::string_view Demangled);

/// Demangles a C++ symbol. Any other name comes back unchanged.
std::string demangle(const std::string &Symbol);

} // namespace launchcheck

#endif // LAUNCHCHECK_RULES_WORDING_H
