//===- Describe.h - PTX for the judge of waits ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_PTX_DESCRIBE_H
#define LAUNCHCHECK_LIB_PTX_DESCRIBE_H

#include "Function.h"
#include "launchcheck/Twin/Flow.h"

namespace launchcheck::ptx {

struct ControlFlow {
  /// They have no steps and no conditions. The last is the function's end.
  flow::Function Blocks;
  /// The first statement of each block, and the end of the one before it.
  std::vector<size_t> Starts;

  template <typename Visitor>
  void forEachInstruction(const Function &F, size_t Block,
                          Visitor Visit) const {
    if (Block + 1 == Starts.size())
      return;
    for (size_t I = Starts[Block]; I < Starts[Block + 1]; ++I)
      if (F.Body[I].Kind == Statement::Instruction)
        Visit(F.Body[I]);
  }
};

ControlFlow findBlocks(const Function &F);

using CalleeAccesses = std::unordered_map<const Symbol *, flow::Access>;

flow::Function describe(const Function &F, const CalleeAccesses &Callees);

} // namespace launchcheck::ptx

#endif // LAUNCHCHECK_LIB_PTX_DESCRIBE_H
