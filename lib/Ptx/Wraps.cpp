//===- Wraps.cpp - Sums that NVVM took not to wrap ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Wraps.h"
#include "Describe.h"
#include "Estimate.h"
#include "Indices.h"
#include "launchcheck/Rules/Device.h"
#include "launchcheck/Rules/Text.h"
#include <map>
#include <unordered_set>

using namespace launchcheck;
using namespace launchcheck::ptx;

static Estimate estimateIndex(unsigned Index, const Shapes &Asked,
                              uint32_t Bound) {
  unsigned Axis = Index % 3;
  bool InGrid = Index >= BlockIdx;
  Integer Limit =
      InGrid ? MaxGridOfAll[Axis] : std::min(MaxBlockOfAll[Axis], Bound);
  Integer Least = (InGrid ? Asked.Least.Grid : Asked.Least.Block)[Axis],
          Most = (InGrid ? Asked.Most.Grid : Asked.Most.Block)[Axis];
  if (Index - Axis == BlockDim || Index - Axis == GridDim)
    return {{Least, Most}, {1, Limit}, Most > Limit};
  return {{0, Most - 1}, {0, Limit - 1}, Most > Limit};
}

namespace {
/// What the first pass finds out about a loop.
struct LoopFacts {
  std::unordered_set<size_t> Blocks;
  std::unordered_set<std::string_view> Written;
  /// The predicates that decide whether it ends.
  std::unordered_set<std::string_view> Exits;

  struct Stride {
    Estimate By;
    unsigned Bits;
  };
  /// For each register that it carries. Unset unless that is a counter.
  std::map<std::string_view, std::optional<Stride>> Strides;

  struct Test {
    /// The first is what the test adds to a counter.
    Estimate Counter, Bound;
    Type Compared;
  };
  std::vector<Test> Tests;
};

/// Goes through a function twice. The first pass finds each loop's counters and
/// their bounds, and the second gives a counter all the values that it takes.
class WrapFinder {
public:
  WrapFinder(const Function &F, const Shapes &Asked, uint32_t Bound)
      : F(F), Flow(findBlocks(F)), Asked(Asked), Bound(Bound) {}

  bool run() {
    std::optional<std::vector<flow::Loop>> Found = findLoops(Flow.Blocks);
    if (!Found)
      return true;
    for (const flow::Loop &L : *Found)
      readLoop(L, Loops[L.Blocks[0]]);
    for (bool IsLast : {false, true}) {
      IsLastPass = IsLast;
      Registers.clear();
      Carriers.clear();
      for (size_t Each : reversePostOrder(Flow.Blocks)) {
        Block = Each;
        if (auto It = Loops.find(Block); It != Loops.end())
          enter(It->second);
        Flow.forEachInstruction(F, Block,
                                [&](const Statement &S) { visit(S); });
      }
    }
    return HidesWrap;
  }

private:
  void readLoop(const flow::Loop &L, LoopFacts &Out) const {
    Out.Blocks.insert(L.Blocks.begin(), L.Blocks.end());
    std::vector<OperandNames> Logic;
    for (size_t At : L.Blocks) {
      const std::vector<size_t> &Next = Flow.Blocks[At].Successors;
      bool Leaves = std::any_of(Next.begin(), Next.end(), [&](size_t To) {
        return !Out.Blocks.count(To);
      });
      Flow.forEachInstruction(F, At, [&](const Statement &S) {
        OperandNames Names = S.names();
        Out.Written.insert(Names.Results.begin(), Names.Results.end());
        if (Leaves && S.isJump() && S.isGuarded())
          Out.Exits.insert(Names.Inputs[0]);
        if (S.has(".pred") && Names.Results.size() == 1)
          Logic.push_back(std::move(Names));
      });
    }
    for (auto It = Logic.rbegin(); It != Logic.rend(); ++It)
      if (Out.Exits.count(It->Results[0]))
        Out.Exits.insert(It->Inputs.begin(), It->Inputs.end());
  }

  /// The loop that is under way and carries a register, or null.
  LoopFacts *carrierOf(std::string_view Name) const {
    auto It = Carriers.find(Name);
    return It != Carriers.end() && It->second->Blocks.count(Block) ? It->second
                                                                   : nullptr;
  }

  void enter(LoopFacts &L) {
    Estimate Rounds = IsLastPass ? countRounds(L) : Estimate();
    for (std::string_view Name : L.Written) {
      auto It = Registers.find(Name);
      if (It == Registers.end())
        continue;
      if (LoopFacts *Outer = carrierOf(Name)) {
        Outer->Strides[Name] = std::nullopt;
        continue;
      }
      Carriers[Name] = &L;
      Estimate &Value = It->second;
      if (IsLastPass)
        Value = afterRounds(Value, L.Strides[Name], Rounds);
      else
        (Value = {}).OnLoop = {Name, /*Varies=*/true};
    }
  }

  Estimate afterRounds(Estimate Value,
                       const std::optional<LoopFacts::Stride> &Stride,
                       const Estimate &Rounds) {
    Estimate By = Stride ? Stride->By : Estimate::unknown();
    unsigned Bits = Stride ? Stride->Bits : 64;
    Range Drift = multiply(By.Asked, Rounds.Asked, Bits);
    // A 64-bit counter may have taken the place of a 32-bit one.
    if (Bits == 64 && !By.IsLoose && !Rounds.IsFree &&
        !Rounds.Asked.wraps({'s', 32})) {
      Value.Added += std::max<Integer>(Drift.High, 0);
      Value.Taken += std::max<Integer>(-Drift.Low, 0);
      HidesWrap |= Drift.High > Value.Spare.Up || -Drift.Low > Value.Spare.Down;
    }
    Value.Asked = add(Value.Asked, Drift, Bits);
    Value.Legal =
        add(Value.Legal, multiply(By.Legal, Rounds.Legal, Bits), Bits);
    Value.IsBeyond |= By.IsBeyond || Rounds.IsBeyond;
    Value.IsLoose |= By.IsLoose || Rounds.IsLoose;
    Value.Falls |= By.Falls || Drift.Low < 0;
    Value.IsFree |= By.IsFree || Rounds.IsFree;
    return Value;
  }

  /// A compiler may bound the rounds by any one test, so the launch is allowed
  /// for the most that any gives.
  Estimate countRounds(LoopFacts &L) const {
    if (L.Tests.empty())
      return Estimate::opaque({});
    Estimate Rounds{{0, 1}, {0, Room::Unlimited}};
    Rounds.IsFree = true;
    for (const LoopFacts::Test &Each : L.Tests) {
      Estimate Own = countRounds(L, Each);
      Rounds.Asked.High = std::max(Rounds.Asked.High, Own.Asked.High);
      Rounds.Legal.High = std::min(Rounds.Legal.High, Own.Legal.High);
      Rounds.IsBeyond |= Own.IsBeyond;
      Rounds.IsLoose |= Own.IsLoose;
      Rounds.IsFree &= Own.IsFree;
    }
    return Rounds;
  }

  Estimate countRounds(LoopFacts &L, const LoopFacts::Test &T) const {
    std::string_view Name = T.Counter.OnLoop.Base;
    auto It = L.Strides.find(Name);
    if (It == L.Strides.end() || !It->second || T.Bound.OnLoop.Varies)
      return {Range::of({'u', 32}), Range(),
              T.Counter.IsBeyond || T.Bound.IsBeyond,
              /*IsLoose=*/true};
    const Estimate &Start = Registers.at(Name), &By = It->second->By;
    auto Count = [&](Range Estimate::*Of) -> Integer {
      Range From =
                add(Start.*Of, T.Counter.*Of, T.Compared.Bits).as(T.Compared),
            To = (T.Bound.*Of).as(T.Compared),
            Step = (By.*Of).as({'s', T.Compared.Bits});
      if (Step.High < 0)
        return (From.High - To.Low) / -Step.High;
      return (To.High - From.Low) / std::max<Integer>(Step.Low, 1);
    };
    // The test may come before the addition or after it.
    return inherit({{0, std::max<Integer>(Count(&Estimate::Asked), 0) + 2},
                    {0, std::max<Integer>(Count(&Estimate::Legal) - 2, 0)}},
                   {Start, T.Counter, By, T.Bound});
  }

  Estimate valueOf(const Statement &S, const ParsedOperand &O) const {
    if (std::optional<unsigned> Index = indexReadAt(S, O.Begin))
      return estimateIndex(*Index, Asked, Bound);
    if (O.Name == "WARP_SZ")
      return Estimate::constant(WarpSize);
    if (O.Name == "%laneid")
      return {{0, WarpSize - 1}, {0, WarpSize - 1}};
    if (O.Name.empty())
      return O.Number ? Estimate::constant(*O.Number) : Estimate::unknown();
    auto It = Registers.find(O.Name);
    return It == Registers.end() ? Estimate::opaque({}) : It->second;
  }

  void visit(const Statement &S) {
    std::vector<ParsedOperand> All = S.operands();
    std::vector<Estimate> In;
    for (const ParsedOperand &O : All) {
      In.push_back(valueOf(S, O));
      // An argument may be an address too.
      if (IsLastPass && (O.IsAddress || S.has(".param")))
        HidesWrap |= In.back().hidesWrap(O.Number.value_or(0));
    }
    std::vector<std::string_view> Results = S.names().Results;
    if (Results.empty() || All.empty() || All[0].IsAddress)
      return;
    In.erase(In.begin());
    if (S.opcode() == "setp" && !IsLastPass && In.size() > 1)
      noteTest(S, Results[0], In[0], In[1]);
    Estimate Value = evaluate(S, In);
    // A move takes its input apart.
    if (Results.size() > 1 && S.opcode() == "mov")
      Value = either(Value, Estimate::unknown(), 64);
    for (std::string_view Name : Results)
      write(Name, Value, S.type(S.opcode() == "cvt").Bits << S.has(".wide"));
  }

  void noteTest(const Statement &S, std::string_view Result, const Estimate &A,
                const Estimate &B) {
    Type T = S.type();
    if (!T.isInteger() || (!A.OnLoop.Varies && !B.OnLoop.Varies))
      return;
    for (auto &[Header, L] : Loops) {
      if (!L.Exits.count(Result) || !L.Blocks.count(Block))
        continue;
      bool IsFirst = carrierOf(A.OnLoop.Base) == &L;
      L.Tests.push_back({IsFirst ? A : B, IsFirst ? B : A, T});
    }
  }

  /// A register with several writers is a phi, so it keeps what it held.
  void write(std::string_view Name, const Estimate &Value, unsigned Bits) {
    Bits = Bits && Bits < 64 ? std::max(Bits, 16U) : 64;
    if (LoopFacts *L = carrierOf(Name)) {
      if (IsLastPass) {
        // The next round may use it as an address.
        HidesWrap |= !L->Strides[Name] && Value.hidesWrap(0);
        return;
      }
      auto [It, IsNew] = L->Strides.try_emplace(Name);
      It->second = IsNew && Value.OnLoop.Base == Name
                       ? std::optional(LoopFacts::Stride{Value, Bits})
                       : std::nullopt;
    } else if (auto [It, IsNew] = Registers.try_emplace(Name, Value); !IsNew) {
      It->second = either(It->second, Value, 64);
    }
  }

  const Function &F;
  ControlFlow Flow;
  const Shapes &Asked;
  uint32_t Bound;
  /// By their headers.
  std::map<size_t, LoopFacts> Loops;
  std::unordered_map<std::string_view, Estimate> Registers;
  std::unordered_map<std::string_view, LoopFacts *> Carriers;
  size_t Block = 0;
  bool IsLastPass = false, HidesWrap = false;
};
} // namespace

bool ptx::mayHideWrap(const Function &F, const Shapes &Asked, uint32_t Bound) {
  return WrapFinder(F, Asked, Bound).run();
}
