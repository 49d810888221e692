//===- Candidate.h - Whether a fault is certain enough to report ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_CANDIDATE_H
#define LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_CANDIDATE_H

#include "Engine/Roots.h"
#include "Values/Cases.h"
#include "Verdicts/KernelTable.h"
#include "launchcheck/Rules/Check.h"

namespace launchcheck {

/// A finding whose place is invalid makes its site faulty, and is not shown.
using Findings = std::vector<Diagnosis>;

struct VisitContext {
  const FileContext &File;
  const AnalysisOptions &Options;
  KernelTable &Kernels;
  /// The run that the visit is part of.
  const Run &Whole;
  RootKind Root;
  const clang::ASTContext &AST = File.AST;
};

/// One case of one visit, in which each size is a constant or is not known.
class Candidate {
public:
  /// Calls \p Examine with each case of \p V. Returns what that reported: one
  /// warning at most for each rule that is not in \p Known.
  static Findings examineCases(const Visit &V, const VisitContext &Context,
                               RuleSet Known,
                               llvm::function_ref<void(Candidate &)> Examine);

  const Visit &V;
  Case &C;
  const VisitContext &Context;

  /// Null if it is not known.
  const clang::FunctionDecl *kernel() const { return Function; }
  std::string name() const;
  /// Nothing unless \p Size is a constant, and the one that was meant.
  std::optional<uint64_t> exactValueOf(const Term *Size);

  /// For a size that is no constant, a value above 1 that no input goes below.
  /// Otherwise 0.
  uint64_t leastValueOf(const Term *Size);
  bool isReported(Rule Id) const { return Known.contains(Id); }
  /// Whether the tests of the device let \p Target get to the launch.
  bool isReachedOn(const Device &Target) const;

  /// How a fault depends on the device and on the compiler.
  struct Circumstances {
    /// The target that the message is for, if the limit differs between them.
    const Device *Target = nullptr;
    /// Only some of the targets have the fault.
    bool WorksSomewhere = false;
    /// If it is not empty, why the finding can only be a remark.
    std::string Caveat;
  };

  /// The finding, with notes on its values and calls. Null unless a witness
  /// takes the path, and nothing on it guards against the fault.
  Diagnosis *report(const Fault &F, const std::string &Message,
                    const Circumstances &Given);
  Diagnosis *report(const Fault &F, const std::string &Message) {
    return report(F, Message, {});
  }

private:
  Candidate(const Visit &V, Case &C, const VisitContext &Context,
            RuleSet &Known, Findings &Out);

  bool
  isGuarded(const Fault &F, llvm::ArrayRef<Requirement> Required,
            bool OnlyInputs,
            llvm::function_ref<bool(const UnknownTerm *)> MayBeLimit = nullptr);
  std::string findCaveat(const Fault &F, llvm::ArrayRef<Requirement> Required,
                         const Unknowns &Deciding, const Circumstances &Given,
                         Witness &Inputs);
  bool mayChoose(const Fault &F);
  void addChoiceNote(Diagnosis &D, Witness &Inputs);

  RuleSet &Known;
  Findings &Out;
  const clang::FunctionDecl *Function = nullptr;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_CANDIDATE_H
