//===- Fixers.h - The fix for each kind of defect -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_FIXES_FIXERS_H
#define LAUNCHCHECK_LIB_ANALYSIS_FIXES_FIXERS_H

#include "Fixes/KernelUses.h"

namespace launchcheck {

/// A set of axes, with a bit for each.
using AxisSet = unsigned;

/// Each returns what it has done, which counts unless \p Fix is refused.
/// \{
std::string capGrid(FixBuilder &Fix, const KernelGroup &Group, AxisSet Axes);
std::string launchInParts(FixBuilder &Fix, const KernelGroup &Group,
                          AxisSet Axes);

std::string roundUp(FixBuilder &Fix, const KernelGroup &Group, Operand Part,
                    int Axis);
std::string addStrideLoop(FixBuilder &Fix, const KernelGroup &Group,
                          Operand Part, int Axis);
std::string removeCap(FixBuilder &Fix, const KernelGroup &Group, Operand Part,
                      int Axis);

std::string skipIfEmpty(FixBuilder &Fix, const WrittenLaunch &Launch,
                        const Defect &D);
std::string keepOneBlock(FixBuilder &Fix, const KernelGroup &Group,
                         const Defect &D);
std::string addOptIn(FixBuilder &Fix, const WrittenLaunch &Launch);
/// \p Group has all the kernel's launches that the file shows.
std::string addLaunchBounds(FixBuilder &Fix, const KernelGroup &Group,
                            uint64_t Threads,
                            llvm::ArrayRef<SiteVerdict> Verdicts);

std::string widenOffset(FixBuilder &Fix, const clang::Expr *Offset);
std::string widenSize(FixBuilder &Fix, const WrittenLaunch &Launch,
                      const Defect &D);
/// \}

/// Lets a loop step past \p Count without overflow.
void widenIndex(FixBuilder &Fix, const clang::VarDecl *Index,
                const clang::Expr *Count);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_FIXES_FIXERS_H
