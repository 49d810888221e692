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
#include "Source/Libraries.h"
#include "launchcheck/Rules/Device.h"

using namespace clang;
using namespace launchcheck;

/// In the order of Trace::Indices.
static constexpr StringRef IndexVariables[] = {"blockIdx", "threadIdx",
                                               "gridDim", "blockDim"};

static bool isIndexVariable(const ValueDecl *D) {
  return D->getIdentifier() &&
         llvm::is_contained(IndexVariables, D->getName()) && isInToolkit(D);
}

/// In a run of a kernel, each has one unknown, whose range is the launch's.
static const Term *tracedIndex(Environment &Env, const CallExpr *Call) {
  const auto *Getter = dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee());
  StringRef Axis = Getter && Getter->getIdentifier() ? Getter->getName() : "";
  if (!Axis.consume_front("__fetch_builtin_") || !isInLibrary(Getter))
    return nullptr;
  for (auto [Position, Name] : llvm::enumerate(IndexVariables))
    if (size_t Offset = StringRef("xyz").find(Axis);
        Offset < 3 && Getter->getParent()->getName().contains(Name)) {
      const Term *&Index = Env.trace()->Indices[3 * Position + Offset];
      return Index =
                 Index ? Index : Env.Terms.unknown(AxisType, Origin::Device);
    }
  return nullptr;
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

  /// Each converts to a dim3 or a uint3 by its getters.
  void describeFunction(const FunctionDecl *F,
                        FunctionTraits &Traits) const override {
    const auto *Conversion = dyn_cast<CXXConversionDecl>(F);
    Traits.CarriesValues |=
        Conversion && Conversion->getParent()->getIdentifier() &&
        Conversion->getParent()->getName().starts_with("__cuda_builtin_");
  }

  const Term *intercept(Environment &Env, const CallExpr *Call) const override {
    if (Env.trace())
      return tracedIndex(Env, Call);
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
