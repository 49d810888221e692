//===- Program.cpp - Twins from a program's PTX ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Ptx/Program.h"
#include "Judge.h"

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
  Out = {judge(*Code), /*AssumesNoRange=*/true};
  if (!Out.Verdict.Refusal.empty())
    return "the kernel " + Out.Verdict.Refusal;

  // The kernel's own options come last, and win. A load that some file wants
  // past L1 has to go past it.
  bool BypassesL1 = false;
  for (const Function &F : Code->Functions) {
    Out.AssumesNoRange &= F.Self->Owner->assumesNoRange();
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
