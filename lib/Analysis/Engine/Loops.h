//===- Loops.h - Executing loops ------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_LOOPS_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_LOOPS_H

#include "Engine/Environment.h"
#include "clang/AST/StmtCXX.h"

namespace launchcheck {

class Machine;

/// The parts of any loop. All but the whole and the body may be null.
struct Loop {
  const clang::Stmt *Whole, *Declaration;
  const clang::Expr *Condition;
  const clang::Stmt *Element, *Body;
  const clang::Expr *Increment;

  bool testsFirst() const { return !llvm::isa<clang::DoStmt>(Whole); }
};

/// Unrolls a short loop, which is exact, and summarizes any other.
class LoopRunner {
public:
  explicit LoopRunner(Machine &M) : M(M) {}

  void execute(const Loop &L);
  /// Returns false unless a model knows the range to be a list of constants.
  bool executeOverList(const clang::CXXForRangeStmt *For);
  bool isInLoop() const { return Depth; }

private:
  Machine &M;
  /// What a loop did before it proved too long to unroll.
  struct LongLoop {
    bool Launches, JumpsFar;
  };
  llvm::SmallDenseMap<const clang::Stmt *, LongLoop, 8> LongLoops;
  unsigned Depth = 0;
};

/// Leaves the state at the end of one iteration. Returns the loop's condition.
const Term *iterate(Machine &M, const Loop &L, States &Exits,
                    bool IsFirst = false);

/// Runs the body once, from a state in which all that it changes is unknown
/// within an invariant range.
void summarize(Machine &M, const Loop &L);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_LOOPS_H
