//===- Interpreter.cpp - Running a function on unknown inputs -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "Engine/Calls.h"
#include "Engine/Expressions.h"
#include "Engine/Machine.h"

using namespace clang;
using namespace launchcheck;

static std::unique_ptr<Run>
interpret(FileContext &File, llvm::function_ref<void(Machine &)> Body) {
  auto Result = std::make_unique<Run>();
  Machine M(File, *Result);
  Body(M);
  Result->Complete = !M.Spent.Exhausted && !M.Terms.lostAddress();
  M.Lambdas.run();
  Result->Escaped = M.Store.escapedFunctions();
  M.Lambdas.runWithoutCaptures();
  Result->Loans = M.Presume.takeLoans();
  return Result;
}

std::unique_ptr<Run> launchcheck::interpretFunction(FileContext &File,
                                                    const FunctionDecl *Root,
                                                    ArgumentSource Given) {
  return interpret(File, [&](Machine &M) {
    M.Spent.StepLimit += budget::StepsPerNode * File.Calls.info(Root).Size;
    if (!Root->hasBody(Root) || M.variesByTarget(Root))
      return M.giveUp();
    const Term *Result = runOnInputs(M, Root, nullptr, Given);
    if (M.S)
      M.Out.Result = Result;
  });
}

std::unique_ptr<Run> launchcheck::interpretKernel(FileContext &File,
                                                  const FunctionDecl *Kernel) {
  auto Result = std::make_unique<Run>();
  Result->Traced.emplace();
  Machine M(File, *Result);
  M.Spent.StepLimit = budget::StepsPerKernel;
  if (!Kernel->hasBody(Kernel) || M.variesByTarget(Kernel))
    M.giveUp();
  else
    runOnInputs(M, Kernel, nullptr, nullptr);
  Result->Complete = !M.Spent.Exhausted && !M.Terms.lostAddress();
  return Result;
}

std::unique_ptr<Run>
launchcheck::interpretInitializer(FileContext &File, const VarDecl *Variable) {
  return interpret(File, [&](Machine &M) {
    if (!File.Calls.Writes.contains(Variable->getCanonicalDecl()))
      M.Out.Result = initialValue(M, Variable);
    else if (const Term *Default = defaultValue(M, Variable))
      M.Out.Result = M.Terms.twoFaced(M.Terms.lost(Default->type()), Default);
  });
}

std::unique_ptr<Run> launchcheck::interpretSite(FileContext &File,
                                                const LaunchSite &Site) {
  return interpret(File, [&](Machine &M) {
    M.forgetOutside();
    Frame Only;
    Only.Trace =
        &M.Out.Frames.emplace_back(CallFrame{nullptr, nullptr, nullptr, 0});
    Only.This = M.Terms.lost(AddressType);
    llvm::SaveAndRestore InFrame(M.Current, &Only);
    if (!M.variesByTarget(Site.Call->getSourceRange()))
      evaluate(M, Site.Call);
  });
}
