//===- Inputs.h - Where an unknown comes from -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// No name of the user's has a part in these. \p File is null for the terms of
// summaries, which carry the answers with them.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_INPUTS_H
#define LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_INPUTS_H

#include "Engine/Run.h"
#include "Values/Witness.h"
#include "launchcheck/Advice/Advice.h"
#include "launchcheck/Rules/Device.h"

namespace launchcheck {

/// Whether \p Unknown is a call's pointer or status, which judges no size.
bool isPointerOrStatus(const UnknownTerm *Unknown);

InputKind kindOf(const UnknownTerm *Unknown, const FileContext *File);

/// Whether it is a parameter other than "this", or was read from one.
bool isFromParameter(const UnknownTerm *Unknown);

/// Whether it counts all the items of a tensor, and so covers its extents.
bool countsAllItems(const UnknownTerm *Unknown, const FileContext *File);

/// Whether a call was given a property of the device, as to search its name.
bool isAboutDevice(const UnknownTerm *Result);

/// Whether it is an axis of threadIdx or blockIdx.
bool isThreadIndex(const UnknownTerm *Unknown);

/// The properties of the device that \p Roots use and \p Target decides.
llvm::SmallVector<Binding, 2> bindDevice(llvm::ArrayRef<const Term *> Roots,
                                         const Device &Target);

/// The call that could have changed \p T by casting const away, if a finding
/// takes it to be as it was. Otherwise null.
const clang::Expr *borrowerOf(const Term *T, const Run &Whole);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_INPUTS_H
