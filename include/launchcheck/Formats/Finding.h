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
  auto fields() { return std::tie(File, Line, Column); }
};

struct Note {
  Place Where;
  std::string Message;

  auto fields() { return std::tie(Where, Message); }
};

/// Replaces \c Length bytes at \c Offset.
struct Edit {
  std::string File;
  unsigned Offset = 0;
  unsigned Length = 0;
  std::string Text;

  auto fields() { return std::tie(File, Offset, Length, Text); }
};

struct PlacedLine {
  Place Where;
  std::string SourceLine;

  auto fields() { return std::tie(Where, SourceLine); }
};

/// A remark leaves the exit status alone.
enum class Severity { Remark, Warning, Error };

/// "remark", "warning" or "error".
const char *severityName(Severity Level);

struct Finding {
  /// Generated code may have all its launches on one line.
  static constexpr size_t MaxSourceBytes = 1024;

  Rule Id = Rule::DriverRefused;
  Severity Level = Severity::Warning;
  Place Where;
  /// One past the last column to underline, or 0.
  unsigned EndColumn = 0;
  std::string SourceLine;
  std::string Message;
  std::string Kernel;
  std::vector<Note> Notes;
  std::vector<Edit> Edits;
  /// The launch in a framework or a wrapper, for a finding on the call into it.
  std::optional<PlacedLine> Launch;
  /// For a fault that only some inputs have, the least of those.
  std::optional<uint64_t> FailingInput;
  /// The launches that it stands for, if it is on an expression that they
  /// share.
  std::vector<PlacedLine> Launches;

  auto fields() {
    return std::tie(Id, Level, Where, EndColumn, SourceLine, Message, Kernel,
                    Notes, Edits, Launch, FailingInput, Launches);
  }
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
/// kernel, and a rule on inputs one for each message.
void mergeFindings(std::vector<Finding> &Findings);

} // namespace launchcheck

#endif // LAUNCHCHECK_FORMATS_FINDING_H
