//===- Flow.cpp - The loops of a function ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Twin/Flow.h"
#include <algorithm>
#include <set>
#include <utility>

using namespace launchcheck;
using namespace launchcheck::flow;

using Edges = std::vector<std::vector<size_t>>;

std::vector<size_t> flow::reversePostOrder(const Function &F) {
  std::vector<size_t> Order;
  std::vector<bool> IsSeen(F.size());
  // Each block, and how many of its successors have been visited.
  std::vector<std::pair<size_t, size_t>> Path = {{0, 0}};
  IsSeen[0] = true;
  while (!Path.empty()) {
    auto [At, Done] = Path.back();
    if (Done == F[At].Successors.size()) {
      Order.push_back(At);
      Path.pop_back();
      continue;
    }
    ++Path.back().second;
    if (size_t Next = F[At].Successors[Done]; !IsSeen[Next]) {
      IsSeen[Next] = true;
      Path.emplace_back(Next, 0);
    }
  }
  std::reverse(Order.begin(), Order.end());
  return Order;
}

/// What one or more edges lead to from \p Start, by way of allowed nodes.
template <typename Test>
static std::set<size_t> reached(const Edges &Out, size_t Start, Test Allows) {
  std::set<size_t> Seen;
  for (std::vector<size_t> Work = {Start}; !Work.empty();) {
    size_t At = Work.back();
    Work.pop_back();
    for (size_t Next : Out[At])
      if (Allows(Next) && Seen.insert(Next).second)
        Work.push_back(Next);
  }
  return Seen;
}

std::optional<std::vector<Loop>> flow::findLoops(const Function &F) {
  std::vector<size_t> Order = reversePostOrder(F), Position(F.size());
  for (size_t At = 0; At < Order.size(); ++At)
    Position[Order[At]] = At;
  Edges Forward(Order.size()), Backward(Order.size());
  for (size_t At = 0; At < Order.size(); ++At) {
    for (size_t Next : F[Order[At]].Successors) {
      Forward[At].push_back(Position[Next]);
      Backward[Position[Next]].push_back(At);
    }
  }

  constexpr size_t MostSteps = 1'000'000;
  size_t Steps = 0;
  std::vector<Loop> Loops;
  for (size_t Header = 0; Header < Order.size(); ++Header) {
    std::set<size_t> Before =
        reached(Backward, Header, [&](size_t At) { return At >= Header; });
    if (!Before.count(Header))
      continue;
    Loop &L = Loops.emplace_back();
    for (size_t At : reached(Forward, Header,
                             [&](size_t At) { return Before.count(At); })) {
      L.Blocks.push_back(Order[At]);
      Steps += F[Order[At]].Steps.size();
    }
    Steps += Before.size();
    if (Steps > MostSteps)
      return std::nullopt;
  }
  return Loops;
}
