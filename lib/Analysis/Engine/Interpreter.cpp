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
  Result->Escaped = M.Store.escapedFunctions();
  return Result;
}

std::unique_ptr<Run> launchcheck::interpretFunction(FileContext &File,
                                                    const FunctionDecl *Root,
                                                    ArgumentSource Given) {
  return interpret(File, [&](Machine &M) {
    M.Spent.StepLimit += budget::StepsPerNode * File.Calls.info(Root).Size;
    if (!Root->hasBody(Root) || M.variesByTarget(Root->getSourceRange()))
      return M.giveUp();
    Frame First;
    auto Argument = [&](const ParmVarDecl *Parameter, TermType Type,
                        const NamedDecl *Name) {
      const Term *Value = Given ? Given(M, Parameter) : nullptr;
      return Value
                 ? Value
                 : M.Terms.unknown(Type, Origin::Input, nullptr, nullptr, Name);
    };
    const Term *This = First.This = Argument(nullptr, AddressType, nullptr);
    for (const ParmVarDecl *Parameter : Root->parameters()) {
      const Term *Value =
          Argument(Parameter, M.typeOf(Parameter->getType()), Parameter);
      First.Variables[Parameter] =
          Parameter->getType()->isReferenceType() ? Value : M.newObject(Value);
      if (Root->isMain() && Parameter == Root->getParamDecl(0) &&
          Value->type() == IntType && isa<UnknownTerm>(Value))
        M.bound(Value,
                {llvm::APInt(32, 1), llvm::APInt::getSignedMinValue(32)});
    }
    const Term *Returned = runBody(M, Root, nullptr, First);
    if (M.S)
      M.Out.Result = isa<CXXConstructorDecl>(Root) && This->hasAddress()
                         ? M.load(This, AggregateType)
                         : Returned;
    M.escape(Returned);
  });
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
