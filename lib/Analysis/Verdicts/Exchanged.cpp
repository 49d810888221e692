//===- Exchanged.cpp - A grid in the place of the block -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verdicts/Exchanged.h"

using namespace clang;
using namespace launchcheck;

/// Whether one of \p Sizes counts pieces that are as large as one of \p Axes.
static bool isDividedBy(ArrayRef<const Term *> Sizes, const Extent &Axes) {
  bool Found = false;
  walkTerms(Sizes, [&](const Term *T) {
    if (const auto *Quotient = dyn_cast<BinaryTerm>(T);
        Quotient && Quotient->opcode() == BO_Div)
      if (std::optional<uint64_t> Bits = Quotient->right()->constant())
        Found |= llvm::any_of(Axes, [&](uint32_t Axis) {
          return Axis > 1 && applyCast(AxisType, T->type(), Axis) == Bits;
        });
    return !isa<UnknownTerm>(T);
  });
  return Found;
}

bool launchcheck::seemsExchanged(const Visit &V, const Fault &F,
                                 const Launch &L, const Kernel &K,
                                 const Device &Target) {
  Launch Exchanged = L;
  std::swap(Exchanged.Grid, Exchanged.Block);
  if (F.Part != Operand::Block || (V.Site && V.Site->InLibrary) ||
      !checkLaunch(Exchanged, K, Target).empty() ||
      isDividedBy(V.Grid, L.Block))
    return false;
  // A block that is too large only for its kernel was still meant as a block.
  bool FitsNoKernel = F.Id == Rule::BlockDim || F.Id == Rule::BlockThreads;
  return isDividedBy(V.Block, L.Grid) ||
         (FitsNoKernel && volume(L.Grid) % WarpSize == 0);
}
