//===- InputCheck.h - Rules on the inputs that break a launch -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_CHECKS_INPUTCHECK_H
#define LAUNCHCHECK_LIB_ANALYSIS_CHECKS_INPUTCHECK_H

#include "Checks/Check.h"
#include "Verdicts/Place.h"

namespace launchcheck {

/// Tries values for the inputs of one visit.
class InputSearch {
public:
  using Test = llvm::function_ref<bool(Witness &)>;
  /// Inputs that all get the value that is tried.
  using Varied = llvm::ArrayRef<const UnknownTerm *>;

  InputSearch(const Visit &V, const VisitContext &Context,
              std::vector<Requirement> Required)
      : V(V), Context(Context), Required(std::move(Required)) {}

  const Visit &V;
  const VisitContext &Context;

  /// The integers in \p Size that a caller chooses, and that no condition seems
  /// to limit unseen. None if other code has a part in the size.
  Unknowns inputsOf(const Term *Size, Operand Part) const;

  llvm::ArrayRef<Requirement> required() const { return Required; }

  /// Nothing unless the path can be taken with that value.
  std::optional<Witness> witnessAt(Varied Inputs, uint64_t Value) const;

  /// The least positive value that \p Fails holds for. The input is doubled
  /// until it does, and bisection then finds the last value that works.
  std::optional<uint64_t> leastFailing(Varied Inputs, Test Fails) const;

  /// A finding with no message yet.
  Diagnosis diagnose(Rule Id, Operand Part, int Axis, uint64_t Input) const;

private:
  bool isJudgedUnseen(const UnknownTerm *Input) const;

  std::vector<Requirement> Required;
};

/// Keeps one finding for each of the user's launches: that with the fewest
/// calls between the input and the launch.
class InputCheck : public Check {
  virtual std::optional<Diagnosis> find(const InputSearch &Search) const = 0;

  void checkVisit(const Visit &V, const VisitContext &Context, bool IsProved,
                  Findings &Out) final;

  struct Progress {
    std::optional<unsigned> Depth;
    unsigned Searches = 0;
    /// A caller passed a size that the analysis has lost. The function's own
    /// parameters then stand in for the input.
    bool WasLost = false;
  };
  llvm::DenseMap<UsersLaunch, Progress> Launches;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_CHECKS_INPUTCHECK_H
