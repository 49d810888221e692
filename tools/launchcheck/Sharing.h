//===- Sharing.h - Parses once what files have in common ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Nearly all of a parse goes into headers, and fork() copies a parse
// for far less than a precompiled header takes to write and load. So the
// processes form a tree: each reads the headers that all of its files include,
// and has a child for each set of files that have more in common.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_SHARING_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_SHARING_H

#include "Parse.h"
#include "Processes.h"

namespace launchcheck {

/// Does the job with this index, and gives its output.
using JobRunner = llvm::function_ref<std::string(size_t, HeadStart)>;

/// Runs each of \p Jobs in a process of its own. Those with the same flags
/// start from one parse of the headers that they all include.
std::vector<Processes::Result>
runSharingHeaders(llvm::ArrayRef<const Job *> Jobs, Processes &Pool,
                  JobRunner Run);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_SHARING_H
