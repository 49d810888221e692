//===- Math.cpp - The functions of <cmath> and <cstdlib> ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Models/Models.h"
#include "Source/KnownFunctions.h"
#include <cmath>

using namespace clang;
using namespace launchcheck;

/// Whether \p Name is \p Stem, with any suffix for a type that terms have.
static bool isFormOf(StringRef Name, StringRef Stem) {
  return Name.consume_front(Stem) &&
         llvm::is_contained({"", "f", "l", "ll"}, Name);
}

namespace {
/// One call, whose arguments are numbers.
struct MathCall {
  const Term *argument(unsigned Position) const {
    return Terms.convert(Values[Position], Type);
  }
  const Term *number(double Value) const {
    return Terms.constant(llvm::bit_cast<uint64_t>(Value), Type);
  }
  const Term *lesser(const Term *A, const Term *B, bool Greater) const {
    return Terms.select(Terms.binary(Greater ? BO_GT : BO_LT, A, B), A, B);
  }
  /// The last bit, or the case of a NaN, may differ with the library and flags.
  const Term *nearly(const Term *Value) const {
    return Terms.presuming(Env.unknown(Call, Origin::Computed),
                           Presumed::strongly(Value));
  }

  const Term *power() const {
    const Term *Base = argument(0), *Exponent = argument(1);
    if (Base->constant() && Exponent->constant()) {
      auto X = llvm::bit_cast<double>(*Base->constant()),
           Y = llvm::bit_cast<double>(*Exponent->constant());
      const Term *Result = number(std::pow(X, Y));
      return X == 2 && Y == std::round(Y) ? Result : nearly(Result);
    }
    if (Base->canonical() == number(2))
      return nearly(Terms.math(MathFunction::Exp2, Exponent));
    return Exponent->canonical() == number(2)
               ? nearly(Terms.binary(BO_Mul, Base, Base))
               : nullptr;
  }

  const Term *ofFloats(StringRef Name) const {
    using F = MathFunction;
    if (Values.size() == 2 && isFormOf(Name, "pow"))
      return power();
    if (Values.size() == 2 &&
        (isFormOf(Name, "fmin") || isFormOf(Name, "fmax"))) {
      const Term *Result =
          lesser(argument(0), argument(1), Name.starts_with("fmax"));
      return Result->constant() &&
                     !std::isnan(llvm::bit_cast<double>(*Result->constant()))
                 ? Result
                 : nearly(Result);
    }
    for (F Exact : {F::Ceil, F::Floor, F::Round, F::Trunc})
      if (isFormOf(Name, functionName(Exact)))
        return Terms.math(Exact, argument(0));
    for (F Inexact : {F::Sqrt, F::Log, F::Log2, F::Log10, F::Exp2})
      if (isFormOf(Name, functionName(Inexact))) {
        const Term *Result = Terms.math(Inexact, argument(0));
        return Inexact == F::Sqrt && Result->constant() ? Result
                                                        : nearly(Result);
      }
    if (Name == "abs" || isFormOf(Name, "fabs"))
      return nearly(lesser(argument(0),
                           Terms.binary(BO_Sub, number(0), argument(0)),
                           /*Greater=*/true));
    return nullptr;
  }

  const Term *fromFloat(StringRef Name) const {
    const Term *X = Values[0];
    if (isFormOf(Name, "lround") || isFormOf(Name, "llround"))
      return Terms.convert(Terms.math(MathFunction::Round, X), Type);
    if (Name != "isnan" && Name != "isfinite")
      return nullptr;
    const Term *Tested = Name == "isnan" ? X : Terms.binary(BO_Sub, X, X);
    return nearly(Terms.convert(
        Terms.binary(Name == "isnan" ? BO_NE : BO_EQ, Tested, Tested), Type));
  }

  /// As in the "C" locale.
  const Term *changeCase(const Term *Letter, bool ToUpper) const {
    auto Is = [&](BinaryOperatorKind Op, char Bound) {
      return Terms.binary(Op, Letter, Terms.constant(Bound, Type));
    };
    return nearly(Terms.select(Terms.both(Is(BO_GE, ToUpper ? 'a' : 'A'),
                                          Is(BO_LE, ToUpper ? 'z' : 'Z')),
                               Is(BO_Xor, 'a' ^ 'A'), Letter));
  }

  /// One operand is a small constant, as in the choice of a vector's width.
  const Term *commonDivisor(const Term *A, const Term *B) const {
    constexpr uint64_t Largest = 256;
    if (!A->constant())
      std::swap(A, B);
    uint64_t Known = A->constant().value_or(0);
    // A negative operand would become a large one in an unsigned type.
    if (!Known || Known > Largest ||
        (!Type.isSigned() && llvm::any_of(Values, [](const Term *T) {
          return T->type().isSigned() &&
                 int64_t(T->constant().value_or(-1)) < 0;
        })))
      return nullptr;
    const Term *Result = Terms.constant(1, Type);
    for (uint64_t Each = 2; Each <= Known; ++Each)
      if (const Term *Divisor = Terms.constant(Each, Type); Known % Each == 0)
        Result = Terms.select(Terms.truth(Terms.binary(BO_Rem, B, Divisor)),
                              Result, Divisor);
    return Result;
  }

  const Term *ofIntegers(StringRef Name) const {
    using F = MathFunction;
    for (F Count : {F::LeadingZeros, F::TrailingZeros, F::PopCount})
      if (isFormOf(Name, functionName(Count)))
        return Terms.convert(Terms.math(Count, Values[0]), Type);
    if (Name == "toupper" || Name == "tolower")
      return Values.size() == 1 && Type == IntType
                 ? changeCase(argument(0), Name == "toupper")
                 : nullptr;
    if (Name == "gcd" && Values.size() == 2)
      return commonDivisor(argument(0), argument(1));
    if (!Type.isSigned() || !llvm::is_contained({"abs", "labs", "llabs"}, Name))
      return nullptr;
    const Term *A = argument(0), *Zero = Terms.constant(0, Type);
    return Terms.select(Terms.binary(BO_LT, A, Zero),
                        Terms.binary(BO_Sub, Zero, A), A);
  }

  Environment &Env;
  const CallExpr *Call;
  ArrayRef<const Term *> Values;
  TermBuilder &Terms = Env.Terms;
  TermType Type = Env.typeOf(Call);
};

class MathModel : public Model {
  bool concerns(const FunctionDecl *F) const override {
    return !standardName(F).empty();
  }

  const Term *call(Environment &Env, const CallExpr *Call,
                   ArrayRef<const Term *> Values) const override {
    StringRef Name = standardName(Call->getDirectCallee());
    auto IsNumber = [&](const Expr *E) {
      return E->isPRValue() && E->getType()->isArithmeticType() &&
             Env.typeOf(E) != AggregateType;
    };
    if (Values.empty() || !IsNumber(Call) ||
        !llvm::all_of(Call->arguments(), IsNumber))
      return nullptr;
    MathCall Math{Env, Call, Values};
    if (Math.Type.isFloat())
      return Math.ofFloats(Name);
    return Values[0]->type().isFloat() ? Math.fromFloat(Name)
                                       : Math.ofIntegers(Name);
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createMathModel() {
  return std::make_unique<MathModel>();
}
