//===- Guards.h - Conditions that may be protecting a launch --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A path can be possible for the analysis and not for the program, if one of
// its conditions asks the device, or unseen code, whether the launch fits.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_GUARDS_H
#define LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_GUARDS_H

#include "Engine/Run.h"
#include "Values/Witness.h"

namespace launchcheck {

struct FileContext;

/// Whether a condition, or unseen code that decides it, uses a term for which
/// \p IsSubject holds.
bool mentions(llvm::ArrayRef<Requirement> Required,
              llvm::function_ref<bool(const Term *)> IsSubject);

/// The same for a constant. Where it only divides the problem's size, as in
/// "n % block == 0", the condition is about that size. \p MayBeLimit tells the
/// inputs that are no such size.
bool judges(llvm::ArrayRef<Requirement> Required, const FileContext &File,
            llvm::function_ref<bool(const Term *)> IsSubject,
            llvm::function_ref<bool(const UnknownTerm *)> MayBeLimit = nullptr);

/// Whether a condition relates an unknown in \p Value to what may be its limit.
bool comparesWithOthers(llvm::ArrayRef<Requirement> Required,
                        const Term *Value);

/// Whether its name suggests a limit, or a way to tell devices apart. That may
/// only lower a warning to a remark.
bool mayNameDevice(const UnknownTerm *Unknown, const FileContext *File);

/// Whether the way to \p V, or its shared size, depends on the result of
/// \p Change, by a test whose failure does not end the program.
bool handlesFailure(const Visit &V, const AttributeChange &Change,
                    const Run &Whole);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_GUARDS_H
