//===- Footprints.cpp - The footprints of a file's kernels ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Kernel/Footprints.h"
#include "Engine/Interpreter.h"
#include "Kernel/Flatten.h"

using namespace clang;
using namespace launchcheck;

/// docs/analysis.md states this.
static constexpr unsigned MostInstances = 16;

const Footprint *FootprintTable::of(const FunctionDecl *Kernel) {
  // Clang drops a statement that has an error, and leaves no trace of it.
  if (File.AST.getDiagnostics().hasUncompilableErrorOccurred() ||
      Kernel->isInvalidDecl() || !File.Calls.Users.holds(Kernel->getLocation()))
    return nullptr;
  if (!Kernel->isDefined())
    return Elsewhere ? Elsewhere(Kernel) : nullptr;
  auto [It, IsNew] = Known.try_emplace(Kernel->getCanonicalDecl());
  const FunctionDecl *Pattern = Kernel->getTemplateInstantiationPattern();
  if (IsNew && (!Pattern || ++Instances[Pattern] <= MostInstances))
    if (std::unique_ptr<Run> R = interpretKernel(File, Kernel); R->Complete)
      It->second = flatten(*R, File);
  return It->second ? &*It->second : nullptr;
}

const Term *launchcheck::argumentFor(const Footprint::Slot &Wanted,
                                     const FunctionDecl *Kernel,
                                     ArrayRef<const Term *> Arguments,
                                     TermBuilder &Terms) {
  if (Wanted.Path.empty() || Arguments.size() != Kernel->getNumParams() ||
      Wanted.Path[0] >= Arguments.size())
    return nullptr;
  const Term *Value = Arguments[Wanted.Path[0]];
  QualType Type = Kernel->getParamDecl(Wanted.Path[0])->getType();
  for (ArrayRef<uint32_t> Steps = ArrayRef(Wanted.Path).drop_front();
       !Steps.empty();) {
    uint32_t Step = Steps.consume_front();
    const Term *Key = Terms.index(Step);
    if (const ArrayType *Array = Type->getAsArrayTypeUnsafe()) {
      Type = Array->getElementType();
    } else if (auto Parts = partsOf(Type); Step < Parts.size()) {
      Key = Terms.key(Parts[Step]);
      Type = typeOfPart(Parts[Step]);
    } else {
      return nullptr;
    }
    Value =
        Terms.project(Value, Key, Steps.empty() ? Wanted.Type : AggregateType);
  }
  return Value->type() == Wanted.Type ? Value : nullptr;
}
