//===- Lock.h - The lock on the runtime's shared state --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_DRIVER_LOCK_H
#define LAUNCHCHECK_RUNTIME_DRIVER_LOCK_H

#include <mutex>

namespace launchcheck {

/// One lock cannot be taken in the wrong order, and is simple to carry across
/// fork. Valid launches never take it.
class Lock {
public:
  Lock() { Mutex.lock(); }
  Lock(const Lock &) = delete;
  ~Lock() { Mutex.unlock(); }

  static inline std::mutex Mutex;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_DRIVER_LOCK_H
