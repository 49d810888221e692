//===- Wording.h - What a fault says to the user --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RULES_WORDING_H
#define LAUNCHCHECK_RULES_WORDING_H

#include "launchcheck/Rules/Check.h"
#include "launchcheck/Rules/PythonLibrary.h"

namespace launchcheck {

struct Wording {
  /// What is wrong, with the numbers.
  std::string Message;
  /// What to do about it.
  std::string Advice;
};

Wording describeFault(const Fault &F, const Launch &L, const Kernel &K,
                      const Device &D, std::string_view KernelName,
                      const PythonLibrary &Library = {});

/// How to allow a kernel \p Bytes, which is a number or an expression.
std::string adviseOptIn(std::string_view KernelName, std::string_view Bytes);

/// Says which Kokkos loop has the kernel \p Title, and how it gets its block.
/// Empty if \p Label and \p Tile are.
std::string describeLoop(std::string_view Title, std::string_view Label,
                         const std::vector<uint64_t> &Tile);

/// Drops the parameters of a demangled kernel name, and elides the deepest
/// template arguments until it fits in a message.
std::string shortenName(std::string_view Demangled);

/// Demangles a C++ symbol, less what relocatable device code adds to an
/// internal one. Any other name comes back unchanged.
std::string demangle(const std::string &Symbol);
/// nvcc adds a prefix, and Clang a suffix.
std::string_view mangledPart(std::string_view Symbol);

/// Whether the symbol's name is sure to be short. Each reference to an earlier
/// part of a symbol can double its name.
bool isQuickToDemangle(std::string_view Symbol);

/// \p Text with each control character but the tab as an escape, so that it
/// cannot command a terminal.
std::string printable(std::string_view Text);

} // namespace launchcheck

#endif // LAUNCHCHECK_RULES_WORDING_H
