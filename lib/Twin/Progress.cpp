//===- Progress.cpp - Evidence that a loop moves on by itself -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Progress.h"
#include "Rounds.h"
#include <set>

using namespace launchcheck;
using namespace launchcheck::flow;

/// Nothing unless it is the same on all the ways that have it.
static std::optional<Polynomial> watchedIn(const std::vector<Round> &Ways) {
  std::set<Polynomial> Values;
  for (const Round &Way : Ways)
    if (Way.Watched)
      Values.insert(*Way.Watched);
  return Values.size() == 1 ? std::optional(*Values.begin()) : std::nullopt;
}

/// What the ways add to \p Value. Empty unless all of that is fixed.
static std::set<Polynomial> stepsOf(const Polynomial &Value,
                                    const std::vector<Round> &Ways) {
  std::set<Polynomial> Steps;
  for (const Round &Way : Ways) {
    Polynomial Step = Way.next(Value).plus(Value, -1);
    if (!Step.hasOnly({Symbol::Fixed}))
      return {};
    Steps.insert(Step);
  }
  return Steps;
}

/// A stride that is a symbol counts as positive.
static bool falls(const Polynomial &Step) {
  return std::all_of(Step.Terms.begin(), Step.Terms.end(),
                     [](const auto &Term) { return Term.second < 0; });
}

bool flow::readsOnward(const Body &Loop, const Step &Load) {
  std::vector<Round> Ways = traceRounds(Loop, Load);
  std::optional<Polynomial> Address = watchedIn(Ways);
  std::set<Polynomial> Steps =
      Address ? stepsOf(*Address, Ways) : std::set<Polynomial>();
  return !Steps.empty() &&
         std::all_of(Steps.begin(), Steps.end(), [&](const Polynomial &Step) {
           return !Step.Terms.empty() &&
                  (Steps.size() == 1 ||
                   (Step.hasOnly({}) && falls(Step) == falls(*Steps.begin())));
         });
}

bool flow::readsInPlace(const Body &Loop, const Step &Load) {
  std::optional<Polynomial> Address = watchedIn(traceRounds(Loop, Load));
  return !Address || Address->hasOnly({Symbol::Fixed, Symbol::Reloaded});
}

/// A number that is at least 1 while the loop goes on. \p Gap is by how much
/// the second input is above the first. For a test of inequality, \p Flips says
/// that the first is the greater.
static Polynomial distance(const Polynomial &Gap, ExitTest Test, bool Flips) {
  Operation Kind = Test.Comparison->Kind;
  if (Kind == Operation::Equal)
    return Polynomial().plus(Gap, Flips ? -1 : 1);
  bool GoesOnIfEqual = (Kind == Operation::LessOrEqual) == Test.Stays;
  return Polynomial(GoesOnIfEqual).plus(Gap, Test.Stays ? 1 : -1);
}

template <typename Test> static bool holdsEitherWay(ExitTest Exit, Test Holds) {
  if (Exit.Comparison->Kind != Operation::Equal)
    return Holds(/*Flips=*/false);
  return !Exit.Stays && (Holds(/*Flips=*/false) || Holds(/*Flips=*/true));
}

/// Whether nothing in the loop can put a ticket back.
static bool onlyDraws(const Body &Loop) {
  return std::all_of(Loop.Steps.begin(), Loop.Steps.end(), [](const Step *S) {
    return S->Kind == Operation::FetchAdd
               ? S->Inputs[1].Value > 0
               : !S->Memory.Adds && !S->Memory.Exchanges;
  });
}

/// Takes from the watched value what comes from memory. A compiler may load
/// that again only on the ways that store, and keep it on the others.
static void dropReloaded(std::vector<Round> &Ways) {
  auto IsReloaded = [](const Polynomial &Value) {
    return !Value.Terms.empty() &&
           Value.without(Symbol::Reloaded).Terms.empty();
  };
  std::set<Variable> Kept;
  for (const Round &Way : Ways)
    for (const auto &[Name, End] : Way.Ends)
      if (IsReloaded(End))
        Kept.insert(Name);
  for (Variable Name : Kept) {
    Symbol Held{Symbol::Carried, Name};
    if (std::all_of(Ways.begin(), Ways.end(), [&](const Round &Way) {
          Polynomial End = Way.next(Polynomial(Held));
          return End == Polynomial(Held) || IsReloaded(End);
        }))
      for (Round &Way : Ways)
        if (Way.Watched)
          Way.Watched->Terms.erase({Held});
  }
  for (Round &Way : Ways)
    if (Way.Watched)
      Way.Watched = Way.Watched->without(Symbol::Reloaded);
}

bool flow::countsToBound(const Body &Loop, ExitTest Test) {
  std::vector<Round> Ways = traceRounds(Loop, *Test.Comparison);
  dropReloaded(Ways);
  std::optional<Polynomial> Gap = watchedIn(Ways);
  return Gap && holdsEitherWay(Test, [&](bool Flips) {
           Polynomial Left = distance(*Gap, Test, Flips);
           Polynomial Counted = Left.without(Symbol::Ticket),
                      Drawn = Left.plus(Counted, -1);
           std::set<Polynomial> Steps = stepsOf(Counted, Ways);
           if (Steps.size() != 1 || !falls(*Steps.begin()))
             return false;
           // Other threads' draws can step over a test of equality.
           return Drawn.Terms.empty()
                      ? !Steps.begin()->Terms.empty()
                      : falls(Drawn) && onlyDraws(Loop) &&
                            Test.Comparison->Kind != Operation::Equal;
         });
}

/// Whether \p After is half of \p Before, and below it even if that is 1.
static bool isHalfOf(const Polynomial &After, const Polynomial &Before) {
  Polynomial Excess = After.plus(Before, -0.5);
  double Most = Excess.constant();
  for (const auto &[Product, Coefficient] : Excess.Terms)
    if (!Product.empty())
      Most += std::max(Coefficient, 0.0) / 2;
  return Excess.hasOnly({Symbol::Rounding}) && Most < 0.5;
}

bool flow::halvesInterval(const Body &Loop, ExitTest Test) {
  std::vector<Round> Ways = traceRounds(Loop, *Test.Comparison);
  return !Ways.empty() && holdsEitherWay(Test, [&](bool Flips) {
    for (const Round &First : Ways)
      for (const Round &Second : Ways)
        if (!First.Watched || !Second.Watched ||
            !isHalfOf(First.next(distance(*Second.Watched, Test, Flips)),
                      distance(*First.Watched, Test, Flips)))
          return false;
    return true;
  });
}
