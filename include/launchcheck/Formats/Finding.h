//===- Finding.h - A finding, apart from its source -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_FORMATS_FINDING_H
#define LAUNCHCHECK_FORMATS_FINDING_H

#include "launchcheck/Rules/Rule.h"
#include <cstdint>
#include <tuple>
#include <vector>

namespace launchcheck {

struct Place {
  /// With no line, this is a module, or empty if nothing is known.
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;

  auto key() const { return std::tie(File, Line, Column); }
};

struct Note {
  Place Where;
  std::string Message;
};

/// Replaces \c Length bytes at \c Offset.
struct Edit {
  std::string File;
  unsigned Offset = 0;
  unsigned Length = 0;
  std::string Text;
};

/// A framework's launch, for a finding that is on the user's call.
struct FrameworkLaunch {
  Place Where;
  std::string SourceLine;
};

struct Finding {
  /// Generated code may have all its launches on one line.
  static constexpr size_t MaxSourceBytes = 1024;

  Rule Id = Rule::DriverRefused;
  bool IsError = false;
  Place Where;
  /// One past the last column to underline, or 0.
  unsigned EndColumn = 0;
  std::string SourceLine;
  std::string Message;
  std::string Kernel;
  std::vector<Note> Notes;
  std::vector<Edit> Edits;
  std::optional<FrameworkLaunch> Launch;
  /// For a fault that only some inputs have, the least of those.
  std::optional<uint64_t> FailingInput;
};

/// For example "mesh.cu:41:10".
std::string formatPlace(const Place &P);

/// Whether the file descriptor is a terminal whose user has not declined
/// colour.
bool wantsColour(int Descriptor);

/// The finding in a compiler's form, with its source line and notes.
std::string formatFinding(const Finding &F, bool Colour);

/// Sorts by failing input and place, and keeps one finding for each place and
/// rule, an error before a warning. A call into a framework keeps one for each
/// kernel.
void mergeFindings(std::vector<Finding> &Findings);

} // namespace launchcheck

#endif // LAUNCHCHECK_FORMATS_FINDING_H
