//===- Analysis.h - The analysis of one file ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The one entry point that the plugin, the clang-tidy module and the
// standalone tool share. It emits nothing itself.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_ANALYSIS_ANALYSIS_H
#define LAUNCHCHECK_ANALYSIS_ANALYSIS_H

#include "launchcheck/Advice/Advice.h"
#include "launchcheck/Analysis/ArchDependence.h"
#include "launchcheck/Formats/Finding.h"
#include "launchcheck/Formats/Profile.h"
#include "launchcheck/Rules/Device.h"
#include "launchcheck/Rules/Frameworks.h"
#include "launchcheck/Rules/Rule.h"
#include "clang/Basic/Diagnostic.h"
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class CallExpr;
class FunctionDecl;
} // namespace clang

namespace launchcheck {

class OtherFiles;

struct AnalysisOptions {
  /// These give warnings.
  RuleSet Rules = RuleSet::defaults();
  /// These give remarks, unless they give warnings.
  RuleSet Advised;
  /// For advice only. No proof uses them.
  std::vector<InputRange> Inputs;
  /// Not empty.
  std::vector<Device> Targets;
  /// Register counts. They may be stale, so no proof uses them.
  Profile Registers;
  /// The object file that they are from, or empty. It does not say which flags
  /// it was built with, so they give only remarks.
  std::string RegistersObject;
  Frameworks Libraries;
  /// A summary is for the Project, and is also made of a file with no CUDA in
  /// it.
  enum class Output { Verdicts, Summary, Both } Wanted = Output::Verdicts;
  bool summarizes() const { return Wanted != Output::Verdicts; }
  /// The values of other files. With them, no site is proved.
  std::shared_ptr<OtherFiles> Others;
};

struct Diagnosis {
  struct Remark {
    clang::SourceLocation Loc;
    std::string Message;
  };
  Rule Id;
  clang::SourceLocation Loc;
  clang::SourceRange Range;
  std::string Message;
  std::string Kernel;
  std::vector<Remark> Notes;
  std::vector<clang::FixItHint> Fixes;
  /// Whether it rests on a kernel fact that another parse would not see.
  Varies Basis = Varies::Never;
  /// The launch, if it is in a library and the finding is on the user's call.
  clang::SourceLocation LaunchLoc;
  /// It is not certain enough for a warning, and changes no verdict.
  bool IsRemark = false;
  Operand Part = Operand::Grid;
  /// Negative if the fault is the whole part's.
  int Axis = -1;
  /// These follow the notes above.
  std::vector<Note> NotesInOtherFiles;
  /// Where it is shown, if another file hands the size to this wrapper.
  std::optional<Place> Caller;
  /// What a fix would mend, less its place, which is the anchor.
  Defect Mends;
  clang::SourceLocation Anchor;
  /// Its fix is wanted even if it is a remark.
  bool IsEnabledAdvice = false;
};

enum class Verdict { Proved, Dynamic, Faulty };

/// "proved", "dynamic" or "faulty".
const char *verdictName(Verdict V);

/// One launch in the source, over all its instantiations.
struct SiteVerdict {
  const clang::CallExpr *Call;
  /// It is not in the user's code, so its verdict is not shown.
  bool InLibrary = false;
  Verdict Outcome = Verdict::Proved;
  /// The block is within the hardware's limits, registers aside.
  bool BlockProved = true;
  /// Why it is not proved.
  std::string Reason;
  /// The __launch_bounds__ of every kernel that it launches, or 0.
  unsigned LaunchBound = 0;
  /// No block of it has more.
  uint64_t MostThreads = 0;
};

/// The launches of one kernel that the file shows.
struct KernelLaunches {
  std::string Symbol;
  /// The kernel can have no others.
  bool AreAll = false;
  bool AreProved = true;
  uint64_t MostThreads = 0;
};

/// How much those kernel facts vary that a parse of the host side cannot know,
/// and that could make a launch with constant sizes faulty.
struct UnseenFacts {
  Varies Attributes = Varies::Never;
  Varies StaticShared = Varies::Never;

  Varies any() const { return std::max(Attributes, StaticShared); }
  void add(const UnseenFacts &Other) {
    Attributes = std::max(Attributes, Other.Attributes);
    StaticShared = std::max(StaticShared, Other.StaticShared);
  }
};

struct Analysis {
  /// In source order, less those that a NOLINT comment covers. Unless there is
  /// a summary, the advice follows, one for each cause.
  std::vector<Diagnosis> Findings;
  /// With a summary, each instance of advice, for the Project to review.
  AdviceList Advised;
  /// The user's calls into a framework whose launches were not judged.
  std::vector<Diagnosis::Remark> Unjudged;
  std::vector<SiteVerdict> Sites;
  /// Listed on the device side only.
  std::vector<KernelLaunches> Kernels;
  UnseenFacts Unseen;
  std::string Summary;
};

Analysis analyze(clang::ASTContext &Context, const ArchDependence &Arch,
                 const AnalysisOptions &Options);

/// The architectures that the compiler driver builds this file for. Call it
/// once the predefined macros have been read.
std::vector<Device> buildTargets(clang::Preprocessor &PP);

/// The capability that this parse is the device side of, or 0.
unsigned parsedTarget(const clang::ASTContext &Context);

} // namespace launchcheck

#endif // LAUNCHCHECK_ANALYSIS_ANALYSIS_H
