//===- OutputCalls.cpp - Calls that only set a variable -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These write only the variable that they are given, and do not keep its
// address, so the object that it is part of stays known.
//
//===----------------------------------------------------------------------===//

#include "Models/Models.h"

using namespace clang;
using namespace launchcheck;

static bool createsHandle(const FunctionDecl *F) {
  return llvm::is_contained({"cudaMalloc", "cudaMallocManaged",
                             "cudaMallocHost", "cudaHostAlloc",
                             "cudaStreamCreate", "cudaStreamCreateWithFlags",
                             "cudaEventCreate", "cudaEventCreateWithFlags"},
                            cudaName(F));
}

namespace {
class OutputCallsModel : public Model {
  bool concerns(const FunctionDecl *F) const override {
    return createsHandle(F) || standardName(F) == "memset";
  }

  const Term *intercept(Environment &Env, const CallExpr *Call) const override {
    bool Creates = createsHandle(Call->getDirectCallee());
    if (!Call->getNumArgs())
      return nullptr;
    const auto *Address =
        dyn_cast<UnaryOperator>(Call->getArg(0)->IgnoreParenCasts());
    if (!Address || Address->getOpcode() != UO_AddrOf ||
        Address->getSubExpr()->getType()->isIncompleteType())
      return nullptr;
    QualType Type = Address->getSubExpr()->getType();
    auto Equals = [&](unsigned Position, int64_t Value) {
      Expr::EvalResult Result;
      return !Call->containsErrors() &&
             Call->getArg(Position)->EvaluateAsInt(Result, Env.AST) &&
             Result.Val.getInt() == Value;
    };
    if (Creates
            ? !Type->isPointerType()
            : Call->getNumArgs() != 3 || !Equals(1, 0) ||
                  !Equals(2, Env.AST.getTypeSizeInChars(Type).getQuantity()))
      return nullptr;
    const Term *Target = Env.evaluate(Address);
    for (const Expr *Argument : llvm::drop_begin(Call->arguments()))
      Env.escape(Env.evaluate(Argument));
    if (!Creates) {
      Env.store(Target, Env.Terms.constant(0, Env.typeOf(Type)));
      return Target;
    }
    // After a failure the old pointer stays.
    Env.escape(Env.load(Target, AddressType));
    Env.store(Target, Env.Terms.unknown(AddressType, Origin::Opaque, Call));
    return Env.unknown(Call, Origin::Status);
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createOutputCallsModel() {
  return std::make_unique<OutputCallsModel>();
}
