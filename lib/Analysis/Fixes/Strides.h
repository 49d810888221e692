//===- Strides.h - How a kernel walks along an axis -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_FIXES_STRIDES_H
#define LAUNCHCHECK_LIB_ANALYSIS_FIXES_STRIDES_H

#include "Fixes/ShapeReads.h"

namespace launchcheck {

/// Whether the kernel's results are the same with any number of blocks on \p
/// Axis, since all its work is in one loop that steps by the grid.
bool stridesOver(FixBuilder &Fix, const clang::FunctionDecl *Kernel, int Axis);

/// A kernel in which a thread does nothing unless its index is below a count.
struct IndexGuard {
  /// The test is of this, which may be a variable.
  const clang::Expr *Index;
  const clang::Expr *Count;
  const clang::IfStmt *Test;
  /// The comparison is the whole condition.
  bool IsAlone;
  /// The test returns, and the work follows it.
  bool Returns;
  /// The statements of the kernel's body before and after the test.
  llvm::ArrayRef<const clang::Stmt *> Before, After;
  /// What a loop has to step by, in factors. Empty if a macro hides one.
  llvm::SmallVector<std::string, 2> Stride;
  /// Those that such a loop would stand in for, and how many reads of them go
  /// into the index's variable and nowhere else.
  IndexSet Replaced;
  unsigned Reads;
  /// The index is the block's number itself.
  bool IsBlock;
};

/// One that bounds the threads that a larger \p Part would add.
std::optional<IndexGuard> findIndexGuard(FixBuilder &Fix,
                                         const clang::FunctionDecl *Kernel,
                                         Operand Part, int Axis);

/// Whether each round of a loop around \p Code would start afresh, and go on to
/// the next: it changes no variable of the \p Body around it, and does not
/// leave.
bool isSelfContained(const Syntax &Tree, const clang::Stmt *Body,
                     llvm::ArrayRef<const clang::Stmt *> Code);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_FIXES_STRIDES_H
