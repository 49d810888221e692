//===- Program.cpp - Twins from a program's PTX ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Ptx/Program.h"
#include "Judge.h"
#include "Wraps.h"
#include "launchcheck/Rules/Device.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;
using namespace launchcheck::ptx;

Program::Program(const std::vector<std::string_view> &Images, Target For)
    : Names(std::make_unique<Linker>(Images, For)) {}

Program::~Program() = default;

static void readBounds(const Function &Entry, ptx::Kernel &Out) {
  for (const auto &[Name, Numbers] : Entry.Directives) {
    if (Name != ".maxntid" && Name != ".reqntid")
      continue;
    Extent Block = {1, 1, 1};
    std::copy(Numbers.begin(), Numbers.end(), Block.begin());
    Out.Bound = std::min<uint64_t>(volume(Block), UINT32_MAX);
    if (Name == ".reqntid")
      Out.RequiredBlock = Block;
  }
}

Failure Program::findKernel(std::string_view Symbol, ptx::Kernel &Out) {
  auto Code = std::make_shared<Reach>();
  if (Failure F = Names->gather(Symbol, *Code))
    return F;
  Out = {judge(*Code)};
  if (!Out.Verdict.Refusal.empty())
    return "the kernel " + Out.Verdict.Refusal;

  // The kernel's own options come last, and win. A load that some file wants
  // past L1 has to go past it.
  bool BypassesL1 = false;
  for (const Function &F : Code->Functions) {
    Out.Options = {};
    if (Failure Unknown = Out.Options.parse(F.Self->Owner->From.Options))
      return Unknown;
    BypassesL1 |= Out.Options.CachesInL1 == false;
  }
  if (BypassesL1)
    Out.Options.CachesInL1 = false;
  readBounds(Code->Functions.back(), Out);
  for (const ptx::Symbol *S : Code->Others)
    if (isSharedWithKernel(*S))
      Out.Variables.emplace_back(S->Name);
  Out.Code = Code;
  return std::nullopt;
}

static bool isWithin(const Extent &Size, const Extent &Max) {
  return Size[0] <= Max[0] && Size[1] <= Max[1] && Size[2] <= Max[2];
}

/// Widens each size to the powers of two around it.
static void widen(Extent &Least, Extent &Most, const Extent &Limit) {
  for (int Axis = 0; Axis < 3; ++Axis) {
    uint64_t Size = Most[Axis], Power = 1;
    while (Power < Size)
      Power *= 2;
    Least[Axis] = Power / 2 + 1;
    Most[Axis] = std::min<uint64_t>(Power, Size > Limit[Axis] ? UINT32_MAX
                                                              : Limit[Axis]);
  }
}

Failure ptx::Kernel::checkShape(const Launch &L) {
  if (RequiredBlock && *RequiredBlock != L.Block)
    return "the kernel was compiled for one size of block alone";
  uint32_t MostThreads = Bound.value_or(UINT32_MAX);
  if (isWithin(L.Grid, MaxGridOfAll) && isWithin(L.Block, MaxBlockOfAll) &&
      volume(L.Block) <= MostThreads)
    return std::nullopt;
  // A program's sizes may change with every launch, and most are far from any
  // edge. So one answer serves a whole class of them.
  Shapes Class{L, L};
  widen(Class.Least.Grid, Class.Most.Grid, MaxGridOfAll);
  widen(Class.Least.Block, Class.Most.Block, MaxBlockOfAll);
  if (SoundClasses.count({Class.Most.Grid, Class.Most.Block}))
    return std::nullopt;
  for (const Function &F : Code->Functions)
    if (Failure Reason = F.Self->Owner->whyLimitsMatter())
      return Reason;
  auto IsSound = [&](const Shapes &Asked) {
    return std::none_of(
        Code->Functions.begin(), Code->Functions.end(),
        [&](const Function &F) { return mayHideWrap(F, Asked, MostThreads); });
  };
  if (IsSound(Class))
    SoundClasses.emplace(Class.Most.Grid, Class.Most.Block);
  else if (!IsSound({L, L}))
    return concat("a 32-bit index may wrap in this shape, where the kernel's "
                  "compiler relied on the limit to rule that out; compute it "
                  "in 64 bits, or ",
                  BuildWithClang);
  return std::nullopt;
}
