//===- Rounds.cpp - What a round of a loop does to a value ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rounds.h"
#include <cmath>
#include <set>

using namespace launchcheck::flow;

Polynomial Round::next(const Polynomial &Value) const {
  Polynomial Sum;
  for (const auto &[Product, Coefficient] : Value.Terms) {
    Polynomial Term(Coefficient);
    for (Symbol S : Product) {
      auto It = S.Kind == Symbol::Carried ? Ends.find(S.Id) : Ends.end();
      // What a round finds out for itself is new in the next.
      if (S.Kind != Symbol::Carried && S.Kind != Symbol::Fixed)
        S.Id = ~S.Id;
      Term = Term.times(It == Ends.end() ? Polynomial(S) : It->second);
    }
    Sum = Sum.plus(Term);
  }
  return Sum;
}

/// With a greater factor, a number wraps round within a few rounds.
static bool isModest(const Polynomial &Value) {
  constexpr size_t MostTerms = 12, MostFactors = 4;
  constexpr double MostFactor = 1 << 24;
  for (const auto &[Product, Coefficient] : Value.Terms)
    if (Product.size() > MostFactors || std::abs(Coefficient) > MostFactor)
      return false;
  return Value.Terms.size() <= MostTerms;
}

namespace {
class Tracer {
public:
  Tracer(const Body &Loop, const Step &Watched)
      : Loop(Loop), Watched(Watched), Arriving(Loop.Members.size()) {}

  std::vector<Round> run() {
    trackInputs();
    for (size_t At = 0; At < Loop.Members.size(); ++At) {
      std::set<Round> Ways = At ? enter(At) : std::set{Round()};
      for (const Step &S : Loop.Members[At].Code->Steps) {
        if (Tracked.count(&S) || &S == &Watched)
          Ways = perform(S, Ways);
        if (Ways.size() > MostWays)
          return {};
      }
      for (const Round &Way : Ways)
        leave(At, Way);
    }
    return {Arriving[0].begin(), Arriving[0].end()};
  }

private:
  void trackInputs() {
    std::vector<const Step *> Work = {&Watched};
    auto Track = [&](Variable Name) {
      for (const Step *Writer : Loop.writersOf(Name))
        if (Tracked.insert(Writer).second && Writer->Kind != Operation::Other)
          Work.push_back(Writer);
    };
    std::unordered_set<Variable> Conditions;
    for (const Body::Member &M : Loop.Members)
      if (std::optional<Variable> Name = M.Code->Condition;
          Name && !Conditions.insert(*Name).second) {
        Repeated.insert(*Name);
        Track(*Name);
      }
    while (!Work.empty()) {
      const Step &S = *Work.back();
      Work.pop_back();
      for (const Operand &Input : S.Inputs)
        if (Input.Name)
          Track(*Input.Name);
    }
  }

  /// An inner loop is passed once, with all that it writes made unknown.
  std::set<Round> enter(size_t At) const {
    std::set<Round> Ways;
    for (Round Way : Arriving[At]) {
      for (size_t Inner = At; Inner < Loop.Members[At].InnerEnd; ++Inner)
        for (const Step &S : Loop.Members[Inner].Code->Steps)
          if (Tracked.count(&S))
            giveSymbols(S, Symbol::Unknown, Way);
      Ways.insert(std::move(Way));
    }
    return Ways;
  }

  /// Branches on the same condition go the same way.
  void leave(size_t At, Round Way) {
    const auto &[Code, Successors, RunsOnce, InnerEnd] = Loop.Members[At];
    bool IsRepeated = Successors.size() == 2 && Code->Condition &&
                      Repeated.count(*Code->Condition);
    Polynomial Condition = valueOf({Code->Condition}, Way);
    for (size_t I = 0; I < Successors.size(); ++I) {
      std::optional<size_t> Next = Successors[I];
      if (!Next || (*Next && *Next <= At) ||
          (IsRepeated && !mayBe(Condition, !I)))
        continue;
      if (IsRepeated)
        Way.Ends[*Code->Condition] = Polynomial(!I);
      Arriving[*Next].insert(Way);
    }
  }

  static bool mayBe(const Polynomial &Condition, bool Holds) {
    return !Condition.hasOnly({}) || (Condition.constant() != 0) == Holds;
  }

  Polynomial valueOf(const Operand &Input, const Round &Way) const {
    if (!Input.Name)
      return Polynomial(Input.Value);
    if (auto It = Way.Ends.find(*Input.Name); It != Way.Ends.end())
      return It->second;
    bool Changes = !Loop.writersOf(*Input.Name).empty();
    return Polynomial(
        Symbol{Changes ? Symbol::Carried : Symbol::Fixed, *Input.Name});
  }

  static Polynomial symbolFor(const Step &S, Symbol::Kinds Kind,
                              size_t Result = 0) {
    return Polynomial(Symbol{Kind, reinterpret_cast<uintptr_t>(&S) + Result});
  }

  static void giveSymbols(const Step &S, Symbol::Kinds Kind, Round &Way) {
    for (size_t I = 0; I < S.Results.size(); ++I)
      Way.Ends[S.Results[I]] = symbolFor(S, Kind, I);
  }

  std::set<Round> perform(const Step &S, const std::set<Round> &Ways) const {
    std::set<Round> After;
    for (Round Way : Ways) {
      std::vector<Polynomial> In;
      In.reserve(S.Inputs.size());
      for (const Operand &Input : S.Inputs)
        In.push_back(valueOf(Input, Way));
      if (&S == &Watched)
        Way.Watched = S.Kind == Operation::Load ? In[0] : In[1].plus(In[0], -1);
      if (S.Kind == Operation::Select) {
        choose(S, In, Way, After);
        continue;
      }
      if (std::optional<Polynomial> Value = compute(S, In);
          Value && isModest(*Value))
        Way.Ends[S.Results[0]] = *Value;
      else
        giveSymbols(S, kindOfResult(S, In), Way);
      After.insert(std::move(Way));
    }
    return After;
  }

  /// Later selects on the same condition go the same way.
  static void choose(const Step &S, const std::vector<Polynomial> &In,
                     Round Way, std::set<Round> &After) {
    for (bool Holds : {true, false}) {
      if (!mayBe(In[0], Holds))
        continue;
      if (S.Inputs[0].Name)
        Way.Ends[*S.Inputs[0].Name] = Polynomial(Holds);
      Way.Ends[S.Results[0]] = In[Holds ? 1 : 2];
      After.insert(Way);
    }
  }

  static std::optional<Polynomial> compute(const Step &S,
                                           const std::vector<Polynomial> &In) {
    // However a bound is computed from memory, it is one symbol.
    if (!allHaveOnly(In, {Symbol::Fixed}) &&
        allHaveOnly(In, {Symbol::Fixed, Symbol::Reloaded}))
      return std::nullopt;
    switch (S.Kind) {
    case Operation::Copy:
      return In[0];
    case Operation::Add:
      return In[0].plus(In[1]);
    case Operation::Subtract:
      return In[0].plus(In[1], -1);
    case Operation::Multiply:
      return In[0].times(In[1]);
    case Operation::Halve:
      if (In[0].hasOnly({Symbol::Fixed}))
        return std::nullopt;
      // What a search halves is a position or a length, and not negative.
      return Polynomial()
          .plus(In[0].without(Symbol::Sign), 0.5)
          .plus(symbolFor(S, Symbol::Rounding), -1);
    default:
      return std::nullopt;
    }
  }

  static bool allHaveOnly(const std::vector<Polynomial> &In,
                          std::initializer_list<Symbol::Kinds> Kinds) {
    return std::all_of(In.begin(), In.end(),
                       [&](const Polynomial &P) { return P.hasOnly(Kinds); });
  }

  static Symbol::Kinds kindOfResult(const Step &S,
                                    const std::vector<Polynomial> &In) {
    bool IsFixed = allHaveOnly(In, {Symbol::Fixed});
    switch (S.Kind) {
    case Operation::Other:
      return Symbol::Unknown;
    case Operation::FetchAdd:
      return IsFixed && S.Inputs[1].Value > 0 ? Symbol::Ticket
                                              : Symbol::Unknown;
    // A bound that a test of memory chooses may be a wait with a time limit.
    case Operation::Less:
    case Operation::LessOrEqual:
    case Operation::Equal:
      return IsFixed ? Symbol::Fixed : Symbol::Unknown;
    default:
      if (IsFixed && S.Kind != Operation::Load)
        return Symbol::Fixed;
      if (allHaveOnly(In, {Symbol::Fixed, Symbol::Reloaded}))
        return Symbol::Reloaded;
      return S.Kind == Operation::SignBit ? Symbol::Sign : Symbol::Unknown;
    }
  }

  static constexpr size_t MostWays = 32;

  const Body &Loop;
  const Step &Watched;
  /// The steps that the watched value may depend on.
  std::unordered_set<const Step *> Tracked;
  /// The conditions of more than one branch.
  std::unordered_set<Variable> Repeated;
  /// For each member. Those that arrive at the header have ended.
  std::vector<std::set<Round>> Arriving;
};
} // namespace

std::vector<Round> launchcheck::flow::traceRounds(const Body &Loop,
                                                  const Step &Watched) {
  return Loop.IsNested ? Tracer(Loop, Watched).run() : std::vector<Round>();
}
