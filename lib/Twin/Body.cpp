//===- Body.cpp - The steps of one loop -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Body.h"
#include <algorithm>

using namespace launchcheck::flow;

Body::Body(const Function &F, const Loop &L) {
  std::unordered_map<size_t, size_t> Positions;
  for (size_t Index : L.Blocks)
    Positions.emplace(Index, Positions.size());
  // A round misses a block only by a jump over it.
  size_t Furthest = 0;
  for (size_t Index : L.Blocks) {
    Member M{&F[Index], {}, Furthest <= Members.size()};
    for (size_t Next : M.Code->Successors) {
      auto It = Positions.find(Next);
      M.Successors.emplace_back();
      if (It == Positions.end())
        continue;
      M.Successors.back() = It->second;
      Furthest = std::max(Furthest, It->second ? It->second : L.Blocks.size());
    }
    Members.push_back(std::move(M));
  }
  findInnerLoops();
  for (const Member &M : Members) {
    for (const Step &S : M.Code->Steps) {
      Steps.push_back(&S);
      for (Variable Name : S.Results)
        Writers[Name].push_back(&S);
      if (M.RunsOnce)
        Always.insert(&S);
    }
  }
}

void Body::findInnerLoops() {
  std::vector<size_t> FirstEntry(Members.size(), Members.size());
  for (size_t From = 0; From < Members.size(); ++From) {
    for (std::optional<size_t> To : Members[From].Successors) {
      if (To > 0U && To <= From)
        Members[*To].InnerEnd = From + 1;
      else if (To)
        FirstEntry[*To] = std::min(FirstEntry[*To], From);
    }
  }
  for (size_t Header = Members.size(); Header--;) {
    size_t &End = Members[Header].InnerEnd;
    for (size_t At = Header + 1; At < End; ++At) {
      End = std::max(End, Members[At].InnerEnd);
      IsNested &= FirstEntry[At] >= Header;
    }
    for (size_t At = Header; At < End; ++At)
      Members[At].RunsOnce = false;
  }
}

const std::vector<const Step *> &Body::writersOf(Variable Name) const {
  static const std::vector<const Step *> None;
  auto It = Writers.find(Name);
  return It == Writers.end() ? None : It->second;
}
