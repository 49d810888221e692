//===- Rule.h - Rule ids --------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RULES_RULE_H
#define LAUNCHCHECK_RULES_RULE_H

#include <bitset>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>

namespace launchcheck {

enum class Rule {
#define RULE(Id, Name, When, Summary) Id,
#include "launchcheck/Rules/Rules.def"
};

/// When a rule is checked. The last two are at compile time, and give warnings
/// only if they are enabled. Advice otherwise gives remarks in launchcheck.
enum class Stage { Both, RunTime, CompileTime, OnRequest, Advice };

struct RuleInfo {
  Rule Id;
  /// The id without its "launchcheck-" prefix.
  std::string_view Name;
  Stage When;
  std::string_view Summary;

  constexpr bool isOnByDefault() const { return When < Stage::OnRequest; }
};

inline constexpr RuleInfo AllRules[] = {
#define RULE(Id, Name, When, Summary) {Rule::Id, Name, Stage::When, Summary},
#include "launchcheck/Rules/Rules.def"
};

inline const RuleInfo &ruleInfo(Rule R) {
  return AllRules[static_cast<size_t>(R)];
}

/// The full id, such as "launchcheck-grid-dim".
std::string ruleId(Rule R);

/// Finds a rule by its id, with or without the prefix.
std::optional<Rule> parseRule(std::string_view Id);
std::string unknownRuleMessage(std::string_view Id);

class RuleSet {
public:
  /// The rules that a compilation checks unless told otherwise.
  static RuleSet defaults();
  /// Those that can give advice.
  static RuleSet advice();
  /// Those that read a launch's kernel.
  static RuleSet onKernels();

  void operator|=(RuleSet More) { Bits |= More.Bits; }
  void operator-=(RuleSet Fewer) { Bits &= ~Fewer.Bits; }
  bool empty() const { return Bits.none(); }
  bool contains(Rule R) const { return Bits[static_cast<size_t>(R)]; }
  void set(Rule R, bool Enabled = true) {
    Bits[static_cast<size_t>(R)] = Enabled;
  }
  /// Sets the rules in a comma-separated list, where "all" names every rule.
  /// Returns a message if the list has an unknown name.
  std::optional<std::string> setFromList(std::string_view List, bool Enabled);

private:
  std::bitset<std::size(AllRules)> Bits;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_RULES_RULE_H
