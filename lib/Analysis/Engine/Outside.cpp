//===- Outside.cpp - Code that asks the machine or the input --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Outside.h"
#include "Engine/Model.h"
#include "Source/Libraries.h"

using namespace clang;
using namespace launchcheck;

static constexpr unsigned MostBodies = 32;

static bool search(const Stmt *Code, ModelSet &Models) {
  SmallVector<const Stmt *> Work{Code};
  llvm::SmallPtrSet<const Decl *, MostBodies> Entered;
  while (!Work.empty()) {
    const Stmt *S = Work.pop_back_val();
    if (!S)
      continue;
    llvm::append_range(Work, S->children());
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    FunctionTraits Traits = Models.traits(Callee);
    if (Traits.IsDriverInterface ||
        (Traits.Effects == Origin::Opaque && !Traits.IsOpaque))
      return true;
    if (Callee && !isInLibrary(Callee) && Entered.size() < MostBodies &&
        Entered.insert(Callee).second)
      Work.push_back(Callee->getBody());
  }
  return false;
}

bool launchcheck::asksOutside(const Stmt *Code, FileContext &File) {
  auto [It, IsNew] = File.AsksOutside.try_emplace(Code);
  if (IsNew)
    It->second = search(Code, File.Models);
  return It->second;
}
