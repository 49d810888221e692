//===- Cures.h - What to do about a parse error ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_CURES_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_CURES_H

#include "Database.h"
#include "clang/Basic/Diagnostic.h"

namespace launchcheck {

/// The likeliest cure for an error in the file of \p J.
std::string cureFor(const clang::Diagnostic &Error, const Job &J);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_CURES_H
