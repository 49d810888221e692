//===- Arithmetic.cpp - Concrete arithmetic on a term's bits --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Values/Arithmetic.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>

using namespace clang;
using namespace launchcheck;
using llvm::bit_cast;

uint64_t launchcheck::wrap(uint64_t Bits, TermType Type) {
  if (Type.Kind == TermType::Signed)
    return llvm::SignExtend64(Bits, Type.Bits);
  if (Type.Kind == TermType::Float)
    return Type.Bits == 32
               ? bit_cast<uint64_t>(double(float(bit_cast<double>(Bits))))
               : Bits;
  return Bits & llvm::maskTrailingOnes<uint64_t>(Type.Bits);
}

template <typename T> static bool compare(BinaryOperatorKind Op, T A, T B) {
  switch (Op) {
  case BO_LT:
    return A < B;
  case BO_GT:
    return A > B;
  case BO_LE:
    return A <= B;
  case BO_GE:
    return A >= B;
  case BO_EQ:
    return A == B;
  default:
    return A != B;
  }
}

static std::optional<uint64_t> applyFloat(BinaryOperatorKind Op, double A,
                                          double B) {
  switch (Op) {
  case BO_Add:
    return bit_cast<uint64_t>(A + B);
  case BO_Sub:
    return bit_cast<uint64_t>(A - B);
  case BO_Mul:
    return bit_cast<uint64_t>(A * B);
  case BO_Div:
    return bit_cast<uint64_t>(A / B);
  default:
    return std::nullopt;
  }
}

static std::optional<uint64_t>
applyInteger(BinaryOperatorKind Op, TermType Type, uint64_t A, uint64_t B) {
  bool IsSigned = Type.Kind == TermType::Signed;
  if ((Op == BO_Div || Op == BO_Rem) &&
      (!B || (IsSigned && int64_t(A) == llvm::minIntN(Type.Bits) &&
              int64_t(B) == -1)))
    return std::nullopt;
  if ((Op == BO_Shl || Op == BO_Shr) && B >= Type.Bits)
    return std::nullopt;
  switch (Op) {
  case BO_Add:
    return A + B;
  case BO_Sub:
    return A - B;
  case BO_Mul:
    return A * B;
  case BO_Div:
    return IsSigned ? int64_t(A) / int64_t(B) : A / B;
  case BO_Rem:
    return IsSigned ? int64_t(A) % int64_t(B) : A % B;
  case BO_Shl:
    return A << B;
  case BO_Shr:
    return IsSigned ? int64_t(A) >> B : A >> B;
  case BO_And:
    return A & B;
  case BO_Or:
    return A | B;
  case BO_Xor:
    return A ^ B;
  default:
    return std::nullopt;
  }
}

std::optional<uint64_t> launchcheck::applyBinary(BinaryOperatorKind Op,
                                                 TermType Type, uint64_t A,
                                                 uint64_t B) {
  bool IsFloat = Type.Kind == TermType::Float;
  if (isComparison(Op) && IsFloat)
    return compare(Op, bit_cast<double>(A), bit_cast<double>(B));
  if (isComparison(Op))
    return Type.Kind == TermType::Signed ? compare<int64_t>(Op, A, B)
                                         : compare(Op, A, B);
  std::optional<uint64_t> Result =
      IsFloat ? applyFloat(Op, bit_cast<double>(A), bit_cast<double>(B))
              : applyInteger(Op, Type, A, B);
  return Result ? std::optional(wrap(*Result, Type)) : std::nullopt;
}

std::optional<uint64_t> launchcheck::applyCast(TermType From, TermType To,
                                               uint64_t Bits) {
  if (From.isInteger() == To.isInteger())
    return wrap(Bits, To);
  if (From.isInteger()) {
    // Going through double would round twice.
    auto Convert = [&](auto Value) {
      return To.Bits == 32 ? double(float(Value)) : double(Value);
    };
    return bit_cast<uint64_t>(
        From.Kind == TermType::Signed ? Convert(int64_t(Bits)) : Convert(Bits));
  }
  bool IsSigned = To.Kind == TermType::Signed;
  double Value = std::trunc(bit_cast<double>(Bits)),
         Limit = std::ldexp(1, To.Bits - IsSigned);
  if (!(Value < Limit && Value >= (IsSigned ? -Limit : 0)))
    return std::nullopt;
  return IsSigned ? uint64_t(int64_t(Value)) : uint64_t(Value);
}

namespace {
struct MathInfo {
  const char *Name;
  /// Null for a function on integers.
  double (*Apply)(double);
};
} // namespace

static constexpr MathInfo MathFunctions[] = {
    {"ceil", std::ceil},   {"floor", std::floor}, {"round", std::round},
    {"trunc", std::trunc}, {"sqrt", std::sqrt},   {"log", std::log},
    {"log2", std::log2},   {"log10", std::log10}, {"exp2", std::exp2},
    {"clz", nullptr},      {"ctz", nullptr},      {"popcount", nullptr}};

const char *launchcheck::functionName(MathFunction F) {
  return MathFunctions[size_t(F)].Name;
}

std::optional<uint64_t> launchcheck::applyMath(MathFunction F, TermType Type,
                                               uint64_t Bits) {
  auto *Apply = MathFunctions[size_t(F)].Apply;
  if (Type.Kind != (Apply ? TermType::Float : TermType::Unsigned))
    return std::nullopt;
  if (Apply)
    return wrap(bit_cast<uint64_t>(Apply(bit_cast<double>(Bits))), Type);
  if (F == MathFunction::PopCount)
    return llvm::popcount(Bits);
  if (!Bits)
    return std::nullopt;
  return F == MathFunction::LeadingZeros ? Type.Bits - llvm::bit_width(Bits)
                                         : llvm::countr_zero(Bits);
}

std::string launchcheck::formatValue(uint64_t Bits, TermType Type) {
  if (Type == BoolType)
    return Bits ? "true" : "false";
  if (Type.Kind == TermType::Float)
    return concat(llvm::bit_cast<double>(Bits));
  return Type.Kind == TermType::Signed ? concat(int64_t(Bits)) : concat(Bits);
}
