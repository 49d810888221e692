//===- Targets.cpp - The architectures of a build -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Analysis/Analysis.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;
using namespace launchcheck;

std::vector<Device> launchcheck::buildTargets(Preprocessor &PP) {
  std::vector<Device> Targets;
  // The host and each target are parsed apart, and all of them get this list.
  if (const MacroInfo *List =
          PP.getMacroInfo(PP.getIdentifierInfo("__CUDA_ARCH_LIST__")))
    for (const Token &Item : List->tokens())
      if (unsigned Number = 0;
          !StringRef(PP.getSpelling(Item)).getAsInteger(10, Number))
        parseArchitectures(std::to_string(Number / 10), Targets);
  if (Targets.empty() && PP.getLangOpts().CUDAIsDevice)
    parseArchitectures(PP.getTargetInfo().getTargetOpts().CPU, Targets);
  if (Targets.empty())
    Targets.push_back(architecture(0));
  return Targets;
}

unsigned launchcheck::parsedTarget(const ASTContext &Context) {
  if (!Context.getLangOpts().CUDAIsDevice)
    return 0;
  return parseArchitecture(Context.getTargetInfo().getTargetOpts().CPU)
      .value_or(Device())
      .Capability;
}
