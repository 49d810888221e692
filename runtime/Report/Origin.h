//===- Origin.h - Where a launch happened ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_ORIGIN_H
#define LAUNCHCHECK_RUNTIME_REPORT_ORIGIN_H

#include "Report/PythonCall.h"
#include "launchcheck/Runtime/Interface.h"

namespace launchcheck {

/// The frames are costly, so they are found on demand.
class Origin {
public:
  /// \p Site may be null, and \p Symbol empty.
  Origin(const abi::Site *Site, const std::string &Symbol, UserCode &Users);

  /// Innermost first. With a site, that is the first.
  const std::vector<Frame> &frames();

  /// The place that a finding goes on.
  Place place();
  /// Whether that place stands for the launches of any number of kernels.
  bool isSharedByKernels();

  /// The user's innermost Python frame, or null.
  const Frame *pythonCaller();
  /// What that frame has called, if the finding goes on it.
  PythonLibrary pythonLibrary();

  /// Sets the finding's place, source line, kernel and framework's launch.
  void describe(Finding &Out);
  /// Adds the calls that led to the place, and from there to the launch.
  /// Under Python those are only the user's, unless \p ShowsAll.
  void addFrameNotes(Finding &Out, bool ShowsAll);

private:
  void addPythonFrames();
  /// From the launch up to the place, if that is in Python.
  std::vector<Frame> framesBelowPython();
  void addPythonNotes(Finding &Out);
  void addSite();
  /// The user's innermost frame, else the first frame, else null.
  const Frame *principal();
  std::string sourceLine(const Frame &F);

  const abi::Site *Site;
  const std::string &Symbol;
  UserCode &Users;
  bool IsUsersSite;
  std::optional<std::vector<Frame>> Frames;
  std::optional<const Frame *> Principal;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_ORIGIN_H
