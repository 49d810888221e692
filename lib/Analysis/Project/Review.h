//===- Review.h - A file's launches, with the other files' values ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These work on summaries alone, so that a clean file is parsed only once.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_PROJECT_REVIEW_H
#define LAUNCHCHECK_LIB_ANALYSIS_PROJECT_REVIEW_H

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

/// Whether the launch is harmless for all that the project passes to it.
bool isKeptHarmless(const summary::Doubt &D, const summary::File &File,
                    Links &Others);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_PROJECT_REVIEW_H
