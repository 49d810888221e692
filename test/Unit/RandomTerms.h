//===- RandomTerms.h - Random terms, with their values --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TEST_UNIT_RANDOMTERMS_H
#define LAUNCHCHECK_TEST_UNIT_RANDOMTERMS_H

#include "Values/Witness.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/Support/raw_ostream.h"
#include <random>

namespace launchcheck {

template <typename Printable> std::string textOf(const Printable &Subject) {
  std::string Text;
  llvm::raw_string_ostream Stream(Text);
  Subject.print(Stream);
  return Text;
}

/// A term, and its value for the inputs' values.
struct Sample {
  const Term *Symbolic;
  llvm::APSInt Value;

  uint64_t bits() const { return Value.extend(128).trunc(64).getZExtValue(); }
};

/// It computes with LLVM's integers, which share no code with the terms'.
class RandomTerms {
public:
  RandomTerms(TermBuilder &Terms, unsigned Seed) : Terms(Terms), Random(Seed) {
    for (TermType Type : Types)
      for (int Count = 0; Count < 2; ++Count)
        Inputs.push_back({Terms.unknown(Type, Origin::Input), number(Type)});
  }

  unsigned below(unsigned Bound) { return Random() % Bound; }
  TermType anyType() { return Types[below(std::size(Types))]; }

  Sample condition(unsigned Depth) {
    TermType Type = anyType();
    Sample A = integer(Type, Depth), B = integer(Type, Depth);
    int Order = llvm::APSInt::compareValues(A.Value, B.Value);
    const std::pair<clang::BinaryOperatorKind, bool> All[] = {
        {clang::BO_LT, Order < 0},  {clang::BO_GT, Order > 0},
        {clang::BO_LE, Order <= 0}, {clang::BO_GE, Order >= 0},
        {clang::BO_EQ, Order == 0}, {clang::BO_NE, Order != 0}};
    auto [Op, Holds] = All[below(std::size(All))];
    const Term *T = Terms.binary(Op, A.Symbolic, B.Symbolic);
    for (unsigned Count = below(3); Count; --Count, Holds = !Holds)
      T = Terms.negation(T);
    return {T, llvm::APSInt(llvm::APInt(1, Holds))};
  }

  Sample integer(TermType Type, unsigned Depth) {
    switch (below(Depth ? 8 : 2)) {
    case 0: {
      Sample Leaf{nullptr, number(Type)};
      return {Terms.constant(Leaf.bits(), Type), Leaf.Value};
    }
    case 1:
      return Inputs[(llvm::find(Types, Type) - Types) * 2 + below(2)];
    case 2: {
      Sample From = integer(anyType(), Depth - 1);
      return {Terms.convert(From.Symbolic, Type, below(2)),
              llvm::APSInt(From.Value.extOrTrunc(Type.Bits), !Type.isSigned())};
    }
    case 3: {
      Sample If = condition(Depth - 1), A = integer(Type, Depth - 1),
             B = integer(Type, Depth - 1);
      return {Terms.select(If.Symbolic, A.Symbolic, B.Symbolic),
              If.bits() ? A.Value : B.Value};
    }
    default: {
      Sample A = integer(Type, Depth - 1);
      return combine(A, integer(Type, Depth - 1));
    }
    }
  }

  /// The value of \p T in the run that the samples are from.
  std::optional<uint64_t> valueOf(const Term *T) const {
    Path Start;
    Witness Run(&Start, {});
    for (const Sample &Input : Inputs)
      Run.set(Input.Symbolic, Input.bits());
    return Run.evaluate(T);
  }

  std::vector<Sample> Inputs;

private:
  static constexpr TermType Types[] = {{TermType::Unsigned, 8},
                                       {TermType::Signed, 8},
                                       IntType,
                                       AxisType,
                                       IndexType,
                                       SizeType};

  /// Most are near 0 or near a power of two, where results wrap.
  llvm::APSInt number(TermType Type) {
    uint64_t Near = below(2) ? 0 : uint64_t(1) << below(Type.Bits);
    uint64_t Bits = below(8) ? Near + below(7) - 2 : Random();
    return llvm::APSInt(llvm::APInt(64, Bits).trunc(Type.Bits),
                        !Type.isSigned());
  }

  Sample combine(const Sample &A, const Sample &B) {
    const llvm::APSInt &X = A.Value, &Y = B.Value;
    std::vector<std::pair<clang::BinaryOperatorKind, llvm::APSInt>> Defined = {
        {clang::BO_Add, X + Y}, {clang::BO_Sub, X - Y}, {clang::BO_Mul, X * Y},
        {clang::BO_And, X & Y}, {clang::BO_Or, X | Y},  {clang::BO_Xor, X ^ Y}};
    if (!Y.isZero() && !Y.isAllOnes())
      Defined.insert(Defined.end(),
                     {{clang::BO_Div, X / Y}, {clang::BO_Rem, X % Y}});
    if (Y.ult(X.getBitWidth()))
      Defined.insert(Defined.end(), {{clang::BO_Shl, X << Y.getZExtValue()},
                                     {clang::BO_Shr, X >> Y.getZExtValue()}});
    const auto &[Op, Value] = Defined[below(Defined.size())];
    return {Terms.binary(Op, A.Symbolic, B.Symbolic), Value};
  }

  TermBuilder &Terms;
  std::mt19937_64 Random;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TEST_UNIT_RANDOMTERMS_H
