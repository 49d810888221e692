//===- InputRule.h - A rule on what an input can do -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_CHECKS_INPUTRULE_H
#define LAUNCHCHECK_LIB_ANALYSIS_CHECKS_INPUTRULE_H

#include "Checks/InputSearch.h"

namespace launchcheck {

/// A fault that some values of an input cause.
struct InputFault {
  Operand Part;
  /// Negative if the fault is the whole part's.
  int Axis;
  const UnknownTerm *Input;
  uint64_t FailingInput;
  Evidence Why;
  /// The written term whose expression is to be fixed.
  const Term *Cause;
  std::string Message{};
  /// A note on the input, or empty.
  std::string Example{};
  /// Notes on the launch, the last of which says what to do.
  std::vector<std::string> Notes{};
  /// A name suggests that the fault is prevented, so it is no warning.
  bool IsLoweredByName = false;
  /// The limit that the launch would break, if any.
  std::optional<Rule> Broken{};
};

/// It needs no syntax tree, so the same code serves one file and a project.
class InputRule {
public:
  virtual ~InputRule() = default;

  virtual std::vector<InputFault> find(const InputSearch &Search) const = 0;

  /// Whether the ranges of the sizes rule out \p A, which this rule gave.
  virtual bool isHarmless(const SymbolicLaunch &L, const Advice &A) const = 0;

  /// The inputs that the launch takes care to keep from this rule's fault.
  virtual Unknowns guarded(const InputSearch &) const { return {}; }
};

#define INPUT_RULE(Id, Name, When, Summary) const InputRule &get##Id##Rule();
#include "launchcheck/Rules/Rules.def"

/// Null unless \p Wanted is an INPUT_RULE.
inline const InputRule *inputRule(Rule Wanted) {
#define INPUT_RULE(Id, Name, When, Summary)                                    \
  if (Wanted == Rule::Id)                                                      \
    return &get##Id##Rule();
#include "launchcheck/Rules/Rules.def"
  return nullptr;
}

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_CHECKS_INPUTRULE_H
