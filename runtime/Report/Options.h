//===- Options.h - The runtime's options ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_OPTIONS_H
#define LAUNCHCHECK_RUNTIME_REPORT_OPTIONS_H

#include "launchcheck/Rules/Device.h"
#include "launchcheck/Rules/Frameworks.h"

namespace launchcheck {

enum class Mode { Report, Repair, Abort };

/// The shape in which a valid launch is sent through its twin, for testing.
enum class ForcedTwin { None, Flatten, Fold, Split, Cap };

struct Options {
  /// Unset means repair for code that was built for it, else report.
  std::optional<Mode> ChosenMode;
  int ExitCode = 1;
  std::string LogPath;
  std::string ProfilePath;
  std::string SuppressionsPath;
  Frameworks Libraries;
  bool ShowsAllFrames = false;
  bool SkipEmpty = false;
  std::vector<Device> OtherTargets;
  ForcedTwin Forced = ForcedTwin::None;
  bool Help = false;

  /// Parses "key=value:key=value", where a value in quotes may hold colons.
  /// Returns a message for each item that it had to ignore.
  std::vector<std::string> parse(std::string_view Text);

  /// Returns a message if there is no such option, or it has no such value.
  std::optional<std::string> set(std::string_view Name, std::string_view Value);

  /// One item of such a list, after its colon.
  static std::string item(std::string_view Name, std::string_view Value);
  /// The same list, for a process that starts in another folder.
  static std::string withAbsolutePaths(std::string_view Text);

  /// A line for each option, with \p Prefix before its name.
  static std::string help(std::string_view Prefix);
};

/// Replaces each "%p" by the process id.
std::string expandPath(std::string Path);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_OPTIONS_H
