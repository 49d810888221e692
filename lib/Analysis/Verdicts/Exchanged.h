//===- Exchanged.h - A grid in the place of the block ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_EXCHANGED_H
#define LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_EXCHANGED_H

#include "Engine/Run.h"
#include "launchcheck/Analysis/Analysis.h"
#include "launchcheck/Rules/Check.h"

namespace launchcheck {

inline constexpr const char *ExchangedNote =
    "the launch would be valid with grid and block exchanged: the grid comes "
    "first";

/// Whether the grid of \p L, which has the fault \p F, looks as if it was meant
/// to be the block.
bool seemsExchanged(const Visit &V, const Fault &F, const Launch &L,
                    const Kernel &K, const Device &Target);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_EXCHANGED_H
