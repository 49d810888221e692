//===- PossibleFaults.h - Faults that other files may cause ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_PROJECT_POSSIBLEFAULTS_H
#define LAUNCHCHECK_LIB_ANALYSIS_PROJECT_POSSIBLEFAULTS_H

#include "Project/Links.h"

namespace launchcheck {

/// A way into a function by which one of its launches may fail. With no calls,
/// the function's own code gets the value from another file.
struct PossibleFault {
  std::string Function;
  CallChain Calls;
};

/// The faults that the file alone does not show. Only an analysis of the file
/// can confirm one.
std::vector<PossibleFault> findPossibleFaults(const summary::File &File,
                                              Links &Others);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_PROJECT_POSSIBLEFAULTS_H
