//===- Flatten.h - From a kernel's run to its footprint -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_KERNEL_FLATTEN_H
#define LAUNCHCHECK_LIB_ANALYSIS_KERNEL_FLATTEN_H

#include "Engine/Run.h"
#include "Kernel/Footprint.h"

namespace launchcheck {

/// Nothing if the run has more loops than a footprint can hold.
std::optional<Footprint> flatten(const Run &R, const FileContext &File);

/// The bases and fields of a structure, in the order of Footprint::Slot::Path.
llvm::SmallVector<const clang::NamedDecl *> partsOf(clang::QualType Record);
clang::QualType typeOfPart(const clang::NamedDecl *Part);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_KERNEL_FLATTEN_H
