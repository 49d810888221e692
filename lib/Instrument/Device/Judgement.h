//===- Judgement.h - What code means for a twin ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_INSTRUMENT_DEVICE_JUDGEMENT_H
#define LAUNCHCHECK_LIB_INSTRUMENT_DEVICE_JUDGEMENT_H

#include "launchcheck/Ptx/Meaning.h"
#include "llvm/ADT/StringRef.h"

namespace launchcheck {

Judgement judgeAssembly(llvm::StringRef Text);

/// Whether the assembly declares a register or a fixed label outside braces.
bool declaresInFunction(llvm::StringRef Text);

/// Whether \p Symbol is one of the words of the assembly \p Text.
bool assemblyNames(llvm::StringRef Text, llvm::StringRef Symbol);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_INSTRUMENT_DEVICE_JUDGEMENT_H
