//===- Arithmetic.h - Concrete values, as the machine has them ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A value is 64 bits: an integer, extended by its sign, or a double. An
// operation that is undefined has no result.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VALUES_ARITHMETIC_H
#define LAUNCHCHECK_LIB_ANALYSIS_VALUES_ARITHMETIC_H

#include "clang/AST/OperationKinds.h"
#include "llvm/ADT/bit.h"
#include <optional>
#include <string>

namespace launchcheck {

struct TermType {
  enum KindType : uint8_t { Unsigned, Signed, Float, Aggregate } Kind;
  uint8_t Bits;

  bool isInteger() const { return Kind <= Signed; }
  bool isSigned() const { return Kind == Signed; }
  bool isFloat() const { return Kind == Float; }
  unsigned id() const { return Kind << 8 | Bits; }
  bool operator==(TermType Other) const { return id() == Other.id(); }
  bool operator!=(TermType Other) const { return id() != Other.id(); }
};

inline constexpr TermType BoolType{TermType::Unsigned, 1};
inline constexpr TermType IntType{TermType::Signed, 32};
inline constexpr TermType AxisType{TermType::Unsigned, 32};
inline constexpr TermType IndexType{TermType::Signed, 64};
inline constexpr TermType SizeType{TermType::Unsigned, 64};
inline constexpr TermType AddressType{TermType::Unsigned, 64};
/// Records, arrays, and the scalars that are not modelled.
inline constexpr TermType AggregateType{TermType::Aggregate, 0};

/// Those on floating-point numbers never fall as their operand rises.
enum class MathFunction : uint8_t {
  Ceil,
  Floor,
  Round,
  Trunc,
  Sqrt,
  Log,
  Log2,
  Log10,
  Exp2,
  LeadingZeros,
  TrailingZeros,
  PopCount
};

/// What C calls it, less any "__builtin_".
const char *functionName(MathFunction F);

inline bool isComparison(clang::BinaryOperatorKind Op) {
  return Op >= clang::BO_LT && Op <= clang::BO_NE;
}

uint64_t wrap(uint64_t Bits, TermType Type);
std::optional<uint64_t> applyBinary(clang::BinaryOperatorKind Op,
                                    TermType Operands, uint64_t A, uint64_t B);
std::optional<uint64_t> applyCast(TermType From, TermType To, uint64_t Bits);
std::optional<uint64_t> applyMath(MathFunction F, TermType Type, uint64_t Bits);

std::string formatValue(uint64_t Bits, TermType Type);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VALUES_ARITHMETIC_H
