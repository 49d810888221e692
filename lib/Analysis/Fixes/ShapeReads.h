//===- ShapeReads.h - Where a kernel sees its launch ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_FIXES_SHAPEREADS_H
#define LAUNCHCHECK_LIB_ANALYSIS_FIXES_SHAPEREADS_H

#include "Fixes/FixBuilder.h"
#include "launchcheck/Twin/Prologue.h"

namespace launchcheck {

/// A set of the values of IndexRegister.
using IndexSet = unsigned;

/// blockIdx and gridDim, on one axis.
inline IndexSet gridIndices(int Axis) {
  return 1 << (BlockIdx + Axis) | 1 << (GridDim + Axis);
}

/// As in "blockIdx", for any of its axes.
llvm::StringRef indexVariable(unsigned Index);
/// As in "blockIdx.y".
std::string indexText(unsigned Index);
/// The one that \p S reads, if it is written like that.
std::optional<unsigned> indexReadBy(const clang::Stmt *S);

struct ShapeReads {
  /// The first token of each that the kernel's body spells out.
  llvm::SmallVector<std::pair<const RawToken *, unsigned>> Plain;
  /// Those that the body reads through a macro, or with the other axes.
  IndexSet Hidden = 0;
  /// The threads of a block or of a warp depend on each other.
  bool Meets = false;
  /// From one brace to the other.
  Span Body;

  IndexSet all() const;
};

/// Finds the reads of \p Watched in \p Kernels, which are the instantiations of
/// one kernel. Refuses \p Fix unless the kernel's own body has them all, and
/// its blocks can run in any number and order.
ShapeReads findShapeReads(FixBuilder &Fix,
                          llvm::ArrayRef<const clang::FunctionDecl *> Kernels,
                          IndexSet Watched);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_FIXES_SHAPEREADS_H
