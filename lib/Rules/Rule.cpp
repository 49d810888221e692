//===- Rule.cpp - Rule ids ------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Rules/Rule.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;

static constexpr std::string_view Prefix = "launchcheck-";

std::string launchcheck::ruleId(Rule R) {
  return concat(Prefix, ruleInfo(R).Name);
}

std::optional<Rule> launchcheck::parseRule(std::string_view Id) {
  if (startsWith(Id, Prefix))
    Id.remove_prefix(Prefix.size());
  for (const RuleInfo &Info : AllRules)
    if (Info.Name == Id)
      return Info.Id;
  return std::nullopt;
}

std::string launchcheck::unknownRuleMessage(std::string_view Id) {
  return concat("unknown rule '", Id, "' ('launchcheck explain' lists them)");
}

RuleSet RuleSet::defaults() {
  RuleSet Rules;
  for (const RuleInfo &Info : AllRules)
    Rules.set(Info.Id, Info.isOnByDefault());
  return Rules;
}

RuleSet RuleSet::onKernels() {
  RuleSet Rules;
#define KERNEL_RULE(Id, Name, When, Summary) Rules.set(Rule::Id);
#include "launchcheck/Rules/Rules.def"
  return Rules;
}

RuleSet RuleSet::advice() {
  RuleSet Rules = onKernels();
  for (const RuleInfo &Info : AllRules)
    if (Info.When == Stage::Advice)
      Rules.set(Info.Id);
  return Rules;
}

std::optional<std::string> RuleSet::setFromList(std::string_view List,
                                                bool Enabled) {
  for (std::string_view Name : splitList(List, ',')) {
    if (Name == "all")
      Enabled ? Bits.set() : Bits.reset();
    else if (std::optional<Rule> R = parseRule(Name))
      set(*R, Enabled);
    else
      return unknownRuleMessage(Name);
  }
  return std::nullopt;
}
