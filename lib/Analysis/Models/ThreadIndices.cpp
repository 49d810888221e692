//===- ThreadIndices.cpp - threadIdx and its kin --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A launch in a kernel is nearly always behind a test of these. Clang declares
// each as a global whose members call a getter.
//
//===----------------------------------------------------------------------===//

#include "Engine/Environment.h"
#include "Models/Models.h"
#include "Source/KnownFunctions.h"
#include "launchcheck/Rules/Device.h"

using namespace clang;
using namespace launchcheck;

static bool isIndexVariable(const ValueDecl *D) {
  return D->getIdentifier() &&
         llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"},
                            D->getName()) &&
         isInToolkit(D);
}

namespace {

class ThreadIndicesModel : public Model {
  const Term *valueOfGlobal(Environment &Env, const VarDecl *Variable,
                            const Expr *) const override {
    return isIndexVariable(Variable)
               ? Env.Terms.unknown(AggregateType, Origin::Device, nullptr,
                                   nullptr, Variable)
               : nullptr;
  }

  const Term *intercept(Environment &Env, const CallExpr *Call) const override {
    const auto *Getter =
        dyn_cast<MemberExpr>(Call->getCallee()->IgnoreImpCasts());
    const auto *Object =
        Getter ? dyn_cast<OpaqueValueExpr>(Getter->getBase()) : nullptr;
    const auto *Name =
        Object ? dyn_cast_or_null<DeclRefExpr>(Object->getSourceExpr())
               : nullptr;
    if (!Name || !isIndexVariable(Name->getDecl()) ||
        Env.typeOf(Call) != AxisType)
      return nullptr;
    size_t Position = StringRef("xyz").find(
        Getter->getMemberDecl()->getNameAsString().back());
    if (Position == StringRef::npos)
      return nullptr;
    const Term *Axis = Env.Terms.project(
        Env.load(Env.evaluate(Name), AggregateType),
        Env.Terms.key(Getter->getMemberDecl()), AxisType, Call);
    StringRef Variable = Name->getDecl()->getName();
    uint64_t Least = Variable.ends_with("Dim");
    uint64_t Count = (Variable == "threadIdx" || Variable == "blockDim"
                          ? Device().MaxBlock
                          : Device().MaxGrid)[Position];
    if (isa<UnknownTerm>(Axis))
      Env.bound(Axis, {llvm::APInt(32, Least), llvm::APInt(32, Least + Count)});
    return Axis;
  }
};

} // namespace

std::unique_ptr<Model> launchcheck::createThreadIndicesModel() {
  return std::make_unique<ThreadIndicesModel>();
}
