//===- Processes.h - Work in processes of its own -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_PROCESSES_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_PROCESSES_H

#include "launchcheck/Formats/File.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <atomic>
#include <vector>

namespace launchcheck {

class Processes {
public:
  /// With a \p Parallel of 0, one works on each core.
  explicit Processes(unsigned Parallel);
  Processes(const Processes &) = delete;
  ~Processes();

  struct Result {
    std::string Output;
    Failure Problem;
  };

  /// Calls \p Work with each number below \p Count, in a copy of this process,
  /// so that a crash loses only that. Such work may call this again, and the
  /// limit holds for all of them together.
  std::vector<Result> run(size_t Count,
                          llvm::function_ref<std::string(size_t)> Work);

  /// A number that all those processes share.
  std::atomic<size_t> &counter() { return Shared->Counter; }

private:
  struct State {
    /// A process may always have one child, since it then only waits.
    std::atomic<unsigned> SpareSlots;
    std::atomic<size_t> Counter;
  };

  bool takeSlot();

  State *Shared;
  bool IsNested = false;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_PROCESSES_H
