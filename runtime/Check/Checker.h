//===- Checker.h - From a request to a verdict ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are for the slow path. Passage.h decides who calls them.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_CHECK_CHECKER_H
#define LAUNCHCHECK_RUNTIME_CHECK_CHECKER_H

#include "Repair/Plan.h"

namespace launchcheck {

/// What came of judging a launch before it is made.
struct Foresight {
  /// It was corrected or skipped, and must not be made.
  bool IsDone = false;
  bool IsFaulty = false;
  bool IsReported = false;
  /// Unset if no correction was asked for.
  std::optional<Correction> NotCorrected;
};

/// Checks a launch that is about to be made, and corrects it if the mode says
/// so. A refusal would invalidate a stream capture, so this cannot wait for
/// one.
void judgeLaunch(const Request &R, Foresight &Out);

/// For a launch that will be made as it is, and so can only get an opt-in.
void judgeSharedSize(const Request &R);

/// Whether the launch breaks a limit of its kernel or the current device.
bool breaksRule(const Request &R);

/// Reports why a launch was refused with \p Result.
void explainRefusal(const Request &R, int Result, const Foresight &Seen = {});

/// The driver has refused to allow \p Bytes of dynamic shared memory to the
/// kernel of \p R.
void explainRefusedOptIn(Request R, int Bytes);

/// Returns false, after a report, if the node holds a corrected launch. Its
/// parameters are the twin's, which the program would misread.
bool mayAccessNode(const abi::Site *Site, CUgraphNode Node);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_CHECK_CHECKER_H
