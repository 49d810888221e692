//===- Review.h - What a project's callers say of advice ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_PROJECT_REVIEW_H
#define LAUNCHCHECK_LIB_ANALYSIS_PROJECT_REVIEW_H

#include "Project/Links.h"

namespace launchcheck {

struct Review {
  std::vector<Advice> Kept;
  /// The calls into a wrapper that could not be judged, each with the reason.
  std::vector<Note> Unjudged;
};

/// Drops what all callers keep harmless, and adds to the rest what the callers
/// show of its inputs. A wrapper's advice becomes that of its callers. Each
/// test of a launch is its rule's own.
Review review(llvm::ArrayRef<Advice> Advised, const summary::File &File,
              Links &Others, llvm::ArrayRef<InputRange> Declared);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_PROJECT_REVIEW_H
