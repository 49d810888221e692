//===- Loops.cpp - The loops of a PTX function ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loops.h"
#include <algorithm>

using namespace launchcheck;
using namespace launchcheck::ptx;

namespace {
struct Block {
  /// Indices of statements.
  size_t Begin, End;
  std::vector<size_t> Successors, Predecessors;
  /// Whether the thread can leave the function here.
  bool Returns = false;
};
} // namespace

static std::vector<Block> findBlocks(const std::vector<Statement> &Body) {
  std::vector<Block> Blocks;
  std::vector<size_t> BlockOf;
  for (size_t I = 0; I < Body.size(); ++I) {
    if (!I || Body[I].Kind == Statement::Label || Body[I - 1].isJump())
      Blocks.push_back({I});
    Blocks.back().End = I + 1;
    BlockOf.push_back(Blocks.size() - 1);
  }
  for (size_t From = 0; From < Blocks.size(); ++From) {
    Block &B = Blocks[From];
    const Statement &Last = Body[B.End - 1];
    for (size_t Target : Last.Targets)
      B.Successors.push_back(BlockOf[Target]);
    B.Returns = Last.isJump() && Last.Targets.empty();
    if (!Last.isJump() || Last.isGuarded()) {
      if (From + 1 < Blocks.size())
        B.Successors.push_back(From + 1);
      else
        B.Returns = true;
    }
    for (size_t To : B.Successors)
      Blocks[To].Predecessors.push_back(From);
  }
  return Blocks;
}

/// The blocks that \p Edges lead to from \p Start, without going past \p Stop.
static std::vector<bool> reached(const std::vector<Block> &Blocks, size_t Start,
                                 std::vector<size_t> Block::*Edges,
                                 size_t Stop) {
  std::vector<bool> Seen(Blocks.size());
  Seen[Start] = true;
  for (std::vector<size_t> Work = {Start}; !Work.empty();) {
    size_t At = Work.back();
    Work.pop_back();
    if (At == Stop)
      continue;
    for (size_t Next : Blocks[At].*Edges) {
      if (!Seen[Next])
        Work.push_back(Next);
      Seen[Next] = true;
    }
  }
  return Seen;
}

static Loop loopThrough(const Function &F, const std::vector<Block> &Blocks,
                        size_t Header, size_t Latch) {
  std::vector<bool> After = reached(Blocks, Header, &Block::Successors, Latch),
                    Before =
                        reached(Blocks, Latch, &Block::Predecessors, Header);
  auto IsInside = [&](size_t Index) { return After[Index] && Before[Index]; };
  Loop L;
  for (size_t Index = 0; Index < Blocks.size(); ++Index) {
    if (!IsInside(Index))
      continue;
    const Block &B = Blocks[Index];
    // The latch's other way ends this round, wherever it leads.
    bool Leaves =
        B.Returns || (Index == Latch && B.Successors.size() > 1) ||
        !std::all_of(B.Successors.begin(), B.Successors.end(), IsInside);
    for (size_t I = B.Begin; I < B.End; ++I)
      if (F.Body[I].Kind == Statement::Instruction)
        L.Instructions.push_back({&F.Body[I], Index == Header || Index == Latch,
                                  Leaves && F.Body[I].isJump()});
  }
  return L;
}

bool ptx::anyLoop(const Function &F,
                  const std::function<bool(const Loop &)> &Holds) {
  std::vector<Block> Blocks = findBlocks(F.Body);
  for (size_t Latch = 0; Latch < Blocks.size(); ++Latch)
    for (size_t Header : Blocks[Latch].Successors)
      if (Header <= Latch)
        if (Loop L = loopThrough(F, Blocks, Header, Latch);
            !L.Instructions.empty() && Holds(L))
          return true;
  return false;
}
