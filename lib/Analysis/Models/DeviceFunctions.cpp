//===- DeviceFunctions.cpp - CUDA's functions for kernels -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Models/Models.h"
#include "Source/KnownFunctions.h"

using namespace clang;
using namespace launchcheck;

namespace {
enum class Meaning { Other, Least, Greatest, Product, Load, Store };
} // namespace

static Meaning meaningOf(const FunctionDecl *F) {
  StringRef Name = F->getIdentifier() ? F->getName() : "";
  auto IsOneOf = [&](std::initializer_list<StringRef> Names) {
    return llvm::is_contained(Names, Name);
  };
  if (IsOneOf({"min", "umin", "llmin", "ullmin"}))
    return Meaning::Least;
  if (IsOneOf({"max", "umax", "llmax", "ullmax"}))
    return Meaning::Greatest;
  if (IsOneOf({"__mul24", "__umul24"}))
    return Meaning::Product;
  if (IsOneOf({"__ldg", "__ldca", "__ldcg", "__ldcs", "__ldcv", "__ldlu"}))
    return Meaning::Load;
  return IsOneOf({"__stcg", "__stcs", "__stwb", "__stwt"}) ||
                 (Name.consume_front("atomic") && !Name.empty() &&
                  isUppercase(Name.front()))
             ? Meaning::Store
             : Meaning::Other;
}

static const Term *compute(Environment &Env, const CallExpr *Call, Meaning Does,
                           ArrayRef<const Term *> Values) {
  TermType Type = Env.typeOf(Call);
  if (Values.size() != 2 || !Call->isPRValue() || !Type.isInteger() ||
      !llvm::all_of(Call->arguments(), [](const Expr *E) {
        return E->isPRValue() && E->getType()->isIntegerType();
      }))
    return nullptr;
  TermBuilder &Terms = Env.Terms;
  const Term *A = Terms.convert(Values[0], Type),
             *B = Terms.convert(Values[1], Type);
  // Whoever writes a 24-bit product means the whole one.
  if (Does == Meaning::Product)
    return Env.noteOperation(Terms.binary(BO_Mul, A, B), Call);
  return Terms.select(
      Terms.binary(Does == Meaning::Least ? BO_LT : BO_GT, A, B), A, B);
}

namespace {
class DeviceFunctionsModel : public Model {
  bool concerns(const FunctionDecl *F) const override {
    return meaningOf(F) != Meaning::Other && F->hasAttr<CUDADeviceAttr>() &&
           isInToolkit(F);
  }

  /// The ranks and sizes of cooperative groups are sums of the indices.
  void describeFunction(const FunctionDecl *F,
                        FunctionTraits &Traits) const override {
    Traits.CarriesValues |=
        F->getIdentifier() && F->hasAttr<CUDADeviceAttr>() &&
        llvm::is_contained(
            {"thread_rank", "size", "num_threads", "vec3_to_linear"},
            F->getName()) &&
        isInToolkit(F);
  }

  const Term *call(Environment &Env, const CallExpr *Call,
                   ArrayRef<const Term *> Values) const override {
    if (!Env.trace() || Values.empty())
      return nullptr;
    Meaning Does = meaningOf(Call->getDirectCallee());
    if (Does < Meaning::Load)
      return compute(Env, Call, Does, Values);
    QualType Target = Call->getArg(0)->getType()->getPointeeType();
    if (Target.isNull() || !Env.isFlat(Values[0]))
      return nullptr;
    Env.noteAccess(Does == Meaning::Load ? AccessKind::Read : AccessKind::Write,
                   Values[0], Target, Call);
    return Does == Meaning::Load ? Env.load(Values[0], Env.typeOf(Call), Call)
                                 : Env.unknown(Call);
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createDeviceFunctionsModel() {
  return std::make_unique<DeviceFunctionsModel>();
}
