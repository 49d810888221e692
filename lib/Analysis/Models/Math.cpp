//===- Math.cpp - Rounding, powers and absolute values --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Models/Models.h"
#include <cmath>

using namespace clang;
using namespace launchcheck;

/// Nothing unless the result is the same with every C library.
static std::optional<double> foldMath(StringRef Name, ArrayRef<double> X) {
  Name.consume_back("f");
  if (X.size() == 1 && (Name == "sqrt" || Name == "round"))
    return Name == "sqrt" ? std::sqrt(X[0]) : std::round(X[0]);
  if (X.size() == 2 && (Name == "fmin" || Name == "fmax"))
    return Name == "fmin" ? std::fmin(X[0], X[1]) : std::fmax(X[0], X[1]);
  if (X.size() == 2 && Name == "pow" && X[0] == 2 && X[1] == std::round(X[1]))
    return std::exp2(X[1]);
  return std::nullopt;
}

namespace {
class MathModel : public Model {
  const Term *call(Environment &Env, const CallExpr *Call,
                   ArrayRef<const Term *> Values) const override {
    StringRef Name = standardName(Call->getDirectCallee());
    TermType Type = Env.typeOf(Call);
    if (Name.empty() || !Call->getType()->isArithmeticType() ||
        Call->isGLValue() || Type == AggregateType || Values.empty() ||
        llvm::any_of(Call->arguments(), [](const Expr *E) {
          return E->isGLValue() || !E->getType()->isArithmeticType();
        }))
      return nullptr;
    const Term *A = Env.Terms.convert(Values[0], Type);
    SmallVector<double, 2> Constants;
    for (const Term *Value : Values)
      if (std::optional<uint64_t> Bits =
              Env.Terms.convert(Value, Type)->constant();
          Bits && Type.isFloat())
        Constants.push_back(llvm::bit_cast<double>(*Bits));
    if (std::optional<double> Result = Constants.size() == Values.size()
                                           ? foldMath(Name, Constants)
                                           : std::nullopt)
      return Env.Terms.constant(llvm::bit_cast<uint64_t>(*Result), Type);
    if (Type.isFloat() &&
        llvm::is_contained({"ceil", "ceilf", "floor", "floorf"}, Name))
      return Env.Terms.round(
          Name.starts_with("ceil") ? Rounding::Up : Rounding::Down, A);
    if (Type.isSigned() && llvm::is_contained({"abs", "labs", "llabs"}, Name)) {
      const Term *Zero = Env.Terms.constant(0, Type);
      return Env.Terms.select(Env.Terms.binary(BO_LT, A, Zero),
                              Env.Terms.binary(BO_Sub, Zero, A), A);
    }
    return nullptr;
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createMathModel() {
  return std::make_unique<MathModel>();
}
