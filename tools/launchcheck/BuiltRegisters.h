//===- BuiltRegisters.h - Register counts from built objects --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_BUILTREGISTERS_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_BUILTREGISTERS_H

#include "Database.h"
#include "launchcheck/Formats/Profile.h"

namespace clang {
class SourceManager;
} // namespace clang

namespace launchcheck {

/// Adds the kernels of each object of the job's that is no older than any file
/// in \p Parsed. One that is missing or has no machine code adds nothing.
/// Returns the last one that did add some, or empty.
std::string readBuiltRegisters(const Job &J, const clang::SourceManager &Parsed,
                               Profile &Out);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_BUILTREGISTERS_H
