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

#include "Values/Witness.h"

namespace launchcheck {

struct FileContext;

/// Whether \p Unknown is a call's pointer or status, which judges no size.
bool isPointerOrStatus(const UnknownTerm *Unknown);

/// Whether a condition, or unseen code that decides it, uses a term for which
/// \p IsSubject holds.
bool mentions(llvm::ArrayRef<Requirement> Required,
              llvm::function_ref<bool(const Term *)> IsSubject);

/// The same for a constant. Where it only divides the problem's size, as in
/// "n % block == 0", the condition is about that size.
bool judges(llvm::ArrayRef<Requirement> Required, const FileContext &File,
            llvm::function_ref<bool(const Term *)> IsSubject);

/// Whether a condition relates an unknown in \p Value to what may be its limit.
bool comparesWithOthers(llvm::ArrayRef<Requirement> Required,
                        const Term *Value);

bool isAxisOfDim3(const UnknownTerm *Unknown);
/// Whether it is a field of a cudaDeviceProp, however the program got that.
bool isDeviceProperty(const UnknownTerm *Unknown);

/// Whether \p Unknown is an input or an array's extent, by all appearances.
bool isProblemSize(const UnknownTerm *Unknown, const FileContext &File);

/// Whether it was read from a caller's memory, under a name that is no limit's.
bool isPlainData(const UnknownTerm *Unknown, const FileContext &File);

/// Whether \p Unknown could be how the program tells one device from another.
bool mayDescribeDevice(const UnknownTerm *Unknown, const FileContext &File);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_GUARDS_H
