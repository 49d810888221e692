//===- Modelled.h - Findings on a launch that a model has described -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_MODELLED_H
#define LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_MODELLED_H

#include "Verdicts/Candidate.h"

namespace launchcheck {

/// Whether the framework would skip or refuse the launch by itself.
bool isStoppedByFramework(Candidate &S, Rule Broken);

/// Says first which loop it is, and how its tile becomes the block.
void addLoopNote(Diagnosis &D, Candidate &S);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_MODELLED_H
