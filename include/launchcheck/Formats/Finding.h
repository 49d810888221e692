//===- Finding.h - A finding, apart from its source -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_FORMATS_FINDING_H
#define LAUNCHCHECK_FORMATS_FINDING_H

#include "launchcheck/Rules/Launch.h"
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

  auto key() const { return std::tie(File, Offset, Length, Text); }
  bool operator==(const Edit &Other) const { return key() == Other.key(); }
  auto fields() { return std::tie(File, Offset, Length, Text); }
};

/// Where a token starts.
struct Spot {
  std::string File;
  unsigned Offset = 0;

  auto key() const { return std::tie(File, Offset); }
  bool operator==(const Spot &Other) const { return key() == Other.key(); }
  bool operator<(const Spot &Other) const { return key() < Other.key(); }
  auto fields() { return std::tie(File, Offset); }
};

/// One fault of a launch or an expression, of a kind that has a fix. No stored
/// file has these.
struct Defect {
  /// For advice on an input, the rule that the launch would break.
  Rule Id = Rule::GridDim;
  Operand Part = Operand::Grid;
  int Axis = -1;
  /// A token that no fix replaces: a launch's "<<<", the last of an expression,
  /// or for registers the kernel's name.
  Spot Where;
  /// Of that file, as it was parsed.
  uint64_t Digest = 0;
  /// For registers, the block if it is a constant.
  uint64_t Threads = 0;
  /// The launch is empty although there is work.
  bool RoundsToZero = false;

  auto key() const { return std::tie(Where, Id, Part, Axis); }
  auto fields() {
    return std::tie(Id, Part, Axis, Where, Digest, Threads, RoundsToZero);
  }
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
  std::vector<Defect> Defects;

  auto fields() {
    return std::tie(Id, Level, Where, EndColumn, SourceLine, Message, Kernel,
                    Notes, Edits, Launch, FailingInput, Launches, Defects);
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
