//===- Origin.h - Where a launch came from --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_FRAMES_ORIGIN_H
#define LAUNCHCHECK_RUNTIME_FRAMES_ORIGIN_H

#include "Frames/UserCode.h"
#include "launchcheck/Runtime/Interface.h"

namespace launchcheck {

/// Up to \p Count lines from \p Where on. Empty if the source is not there.
std::string readLines(const Place &Where, unsigned Count);

/// The frames are costly, so they are found on demand.
class Origin {
public:
  /// \p Site may be null, and \p Symbol empty.
  Origin(const abi::Site *Site, const std::string &Symbol, UserCode &Users);

  /// Innermost first. With a site, that is the first.
  const std::vector<Frame> &frames();
  /// The place that a finding goes on.
  Place place();
  /// The place for a valid launch, which is empty if it would be slow to find.
  Place quickPlace();
  /// Whether that place stands for the launches of any number of kernels.
  bool isSharedByKernels();
  /// The user's innermost line in an interpreter, or an empty place.
  Place interpretedCall();
  /// What that line has called, if the finding goes on it.
  Language::Call call();

  /// Sets the finding's place, source line, kernel and framework's launch.
  void describe(Finding &Out);
  /// Adds the calls that led to the place, and from there to the launch. In an
  /// interpreter those are only the user's, unless \p ShowsAll.
  void addFrameNotes(Finding &Out, bool ShowsAll);

private:
  void addUsersCalls(Finding &Out);
  void addSite();
  /// The user's innermost frame, else the first frame, else null.
  const Frame *principal();
  std::string sourceLine(const Frame &F);

  const abi::Site *Site;
  const std::string &Symbol;
  UserCode &Users;
  bool IsUsersSite, WantsAllLines = true;
  std::optional<std::vector<Frame>> Frames;
  std::optional<const Frame *> Principal;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_FRAMES_ORIGIN_H
