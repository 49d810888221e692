//===- Rebind.h - Gives a library's callers other functions ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A library that the program links by its own path cannot be preceded by one
// of ours. LD_PRELOAD and LD_AUDIT would reach every process, and stop some: a
// sanitizer's, Valgrind's or a 32-bit one. So we change the loader's tables in
// the few processes that have such a library.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERCEPT_HOOKS_REBIND_H
#define LAUNCHCHECK_RUNTIME_INTERCEPT_HOOKS_REBIND_H

#include <functional>
#include <map>
#include <string>

namespace launchcheck {

/// Calls \p Visit with each symbol that a loaded file takes from another, and
/// the place where it keeps the address.
void forEachImport(const std::function<void(const char *, void **)> &Visit);

/// Has every use of a key of \p Replacements, past or future, get its value.
/// Returns false if the system forbids that. It calls the loader.
bool rebind(const std::map<void *, void *> &Replacements);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_INTERCEPT_HOOKS_REBIND_H
