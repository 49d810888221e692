//===- SlowPath.h - Where all work but a valid launch's is done -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The slow path has one owner at a time, which makes it the guard of all the
// runtime's state. The owner runs on a stack of ours, with signals held back,
// and leaves errno as it was. It stays the caller's thread, since CUDA keeps
// contexts, streams and errors for each thread.
//
// fork waits for the owner to finish. So the owner must step aside for whatever
// may wait for another of the program's threads: a kernel, CUDA's runtime
// library, an interpreter, or the dynamic loader.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_HOST_SLOWPATH_H
#define LAUNCHCHECK_RUNTIME_HOST_SLOWPATH_H

#include <sys/types.h>

namespace launchcheck {

/// Refers to a callable that outlives it. It never allocates.
template <typename Result> class Callback {
public:
  template <typename Callable>
  Callback(const Callable &Target)
      : Target(&Target), Call([](const void *Erased) -> Result {
          return (*static_cast<const Callable *>(Erased))();
        }) {}
  Result operator()() const { return Call(Target); }

private:
  const void *Target;
  Result (*Call)(const void *);
};

/// Runs \p Work as the owner. An exception ends it with a warning.
void slowPath(Callback<void> Work);

/// Lets another thread be the owner while \p Work runs.
void stepAside(Callback<void> Work);

/// The same, and runs \p Work with the program's own stack and signals.
void asProgram(Callback<void> Work);

/// Steps aside for a millisecond.
void nap();

/// Keeps other owners from a task during which this one steps aside.
class Turn {
public:
  /// \p Holder starts as 0. A turn that is taken at a fork is free in the
  /// child.
  explicit Turn(pid_t &Holder);
  Turn(const Turn &) = delete;
  ~Turn() { Holder = 0; }

private:
  pid_t &Holder;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_HOST_SLOWPATH_H
