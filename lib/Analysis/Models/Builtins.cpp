//===- Builtins.cpp - The compiler's own functions ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "clang/Basic/Builtins.h"
#include "Models/Models.h"

using namespace clang;
using namespace launchcheck;

namespace {
class BuiltinsModel : public Model {
  bool concerns(const FunctionDecl *F) const override {
    return F->getBuiltinID();
  }

  /// These do not evaluate their arguments.
  const Term *intercept(Environment &Env, const CallExpr *Call) const override {
    return Call->isUnevaluatedBuiltinCall(Env.AST) ||
                   llvm::is_contained<unsigned>(
                       {Builtin::BI__builtin_assume, Builtin::BI__assume},
                       Call->getBuiltinCallee())
               ? Env.unknown(Call)
               : nullptr;
  }

  const Term *call(Environment &Env, const CallExpr *Call,
                   ArrayRef<const Term *> Values) const override {
    switch (Call->getDirectCallee()->getBuiltinID()) {
    // Clang treats the standard ones as casts, and instantiates no body.
    case Builtin::BI__addressof:
    case Builtin::BI__builtin_addressof:
    case Builtin::BI__builtin_expect:
    case Builtin::BI__builtin_expect_with_probability:
    case Builtin::BIaddressof:
    case Builtin::BIas_const:
    case Builtin::BIforward:
    case Builtin::BImove:
    case Builtin::BImove_if_noexcept:
      return Values[0];
    case Builtin::BI__builtin_is_constant_evaluated:
      return Env.Terms.boolean(Env.isConstantEvaluated());
    default:
      return nullptr;
    }
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createBuiltinsModel() {
  return std::make_unique<BuiltinsModel>();
}
