//===- Ascent.cpp - From a launch up through its callers ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Project/Ascent.h"
#include "Values/ForFindings.h"

using namespace launchcheck;
using llvm::ArrayRef;

/// docs/checking.md states these.
static constexpr size_t LongestChain = 8;
static constexpr unsigned MostChainsPerVisit = 256;

static bool crossesFiles(const CallChain &Chain, const summary::File *Own) {
  return llvm::any_of(
      Chain, [&](InFile<summary::Call> Call) { return Call.File != Own; });
}

Instance::Instance(InFile<summary::Visit> From, const CallChain &Chain,
                   Links &Others, bool TrustsPresumptions)
    : Import(Others, Terms, TrustsPresumptions) {
  Importer::Scope &Own =
      Import.enter(From.File, Import.follow(Chain), From->Reached);
  for (int Axis = 0; Axis < 3; ++Axis) {
    V.Grid[Axis] = Import.value(Own, From->Grid[Axis]);
    V.Block[Axis] = Import.value(Own, From->Block[Axis]);
  }
  V.Shared = Import.value(Own, From->Shared);
  V.Kernel = Terms.lost(AddressType);
  V.Reached = Paths.start();
  IsInformed = Import.isInformed() || ::crossesFiles(Chain, From.File);
}

void Instance::assumeConditions() {
  for (const Importer::Condition &Each : Import.conditions())
    V.Reached = Paths.require(V.Reached, Each.Value, Each.IsIncidental);
}

bool Instance::dependsOnCallers(ArrayRef<const Term *> Sizes) const {
  return llvm::any_of(ForFindings::unknownsOf(Sizes),
                      [&](const Term *U) { return Import.isOpen(U); });
}

bool Ascent::crossesFiles() const { return ::crossesFiles(Chain, V.File); }

InFile<summary::Function> Ascent::outermost() const {
  const summary::File *File = Chain.empty() ? V.File : Chain.back().File;
  return {File,
          &File->Functions[Chain.empty() ? V->Root : Chain.back()->Caller]};
}

bool Ascent::allCallers(llvm::function_ref<bool()> Holds, bool WithRepeats) {
  return Chain.size() < LongestChain &&
         llvm::all_of(
             callers().Calls,
             [&](InFile<summary::Call> Call) {
               if (Call->IsRepeat && !WithRepeats)
                 return true;
               Chain.push_back(Call);
               bool Result = ++Chains <= MostChainsPerVisit && Holds();
               Chain.pop_back();
               return Result;
             });
}
