//===- Trace.h - What a kernel does to memory -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A run of a kernel treats all memory but its own variables as flat. An address
// there is a number, a store changes nothing, and a load gives an input. Each
// loop is run for one iteration that stands for all.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_TRACE_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_TRACE_H

#include "Values/Path.h"
#include "llvm/ADT/DenseMap.h"
#include <deque>

namespace launchcheck {

enum class AccessKind : uint32_t {
  Read,
  Write,
  /// Code that is not followed gets the address, and may go anywhere from it.
  Unseen
};

struct Trace {
  struct Loop {
    const Loop *Outer;
    /// The path on which an iteration leads to the next. It may be null.
    const Path *Continues = nullptr;
  };
  struct Access {
    const Term *Address;
    uint64_t Bytes;
    AccessKind Kind;
    const clang::Expr *Source;
    const Path *Reached;
    const Loop *Within;
  };
  /// How a loop changes one value.
  struct Recurrence {
    const Term *Initial, *Next;
    const Loop *Of;
  };

  /// blockIdx, threadIdx, gridDim and blockDim, each with three axes. One that
  /// is not read is null.
  std::array<const Term *, 12> Indices = {};
  std::vector<Access> Accesses;
  std::deque<Loop> Loops;
  const Loop *Innermost = nullptr;
  /// By the unknown that stands for the value as an iteration starts.
  llvm::DenseMap<const Term *, Recurrence> Recurrences;
  /// Where each canonical 32-bit result was first computed.
  llvm::DenseMap<const Term *, const clang::Expr *> Operations;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_TRACE_H
