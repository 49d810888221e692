//===- Once.h - A value that is found on first use ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_DRIVER_ONCE_H
#define LAUNCHCHECK_RUNTIME_DRIVER_ONCE_H

#include <atomic>

namespace launchcheck {

/// Remembers what \p Find returns, which has to be the same each time. It is
/// for a function that calls the dynamic loader. A library's constructor holds
/// the loader's lock, so it must not wait for another thread's call, as it
/// would for a static variable.
template <auto Find> auto once() {
  static std::atomic<decltype(Find())> Value;
  static std::atomic<bool> IsFound;
  if (!IsFound) {
    Value = Find();
    IsFound = true;
  }
  return Value.load();
}

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_DRIVER_ONCE_H
