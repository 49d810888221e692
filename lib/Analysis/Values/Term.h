//===- Term.h - Symbolic values -------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A term describes a value as a function of unknowns. Each term has a written
// form, which remembers variables and operations for notes, and a canonical
// form, which is folded and unique, and on which all reasoning is done.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VALUES_TERM_H
#define LAUNCHCHECK_LIB_ANALYSIS_VALUES_TERM_H

#include "clang/AST/OperationKinds.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/Allocator.h"
#include <optional>

namespace clang {
class Expr;
class NamedDecl;
} // namespace clang

namespace launchcheck {

struct TermType {
  enum KindType : uint8_t { Unsigned, Signed, Float, Aggregate } Kind;
  uint8_t Bits;

  bool isInteger() const { return Kind <= Signed; }
  bool operator==(TermType Other) const {
    return Kind == Other.Kind && Bits == Other.Bits;
  }
  bool operator!=(TermType Other) const { return !(*this == Other); }
};

inline constexpr TermType BoolType{TermType::Unsigned, 1};
inline constexpr TermType AxisType{TermType::Unsigned, 32};
inline constexpr TermType IndexType{TermType::Signed, 64};
inline constexpr TermType PointerType{TermType::Unsigned, 64};
/// Records, arrays, and the scalars that are not modelled.
inline constexpr TermType AggregateType{TermType::Aggregate, 0};

/// Why a value is unknown, which decides what a finding may assume of it.
enum class Origin : uint8_t {
  /// Whoever calls or runs the code can choose it.
  Input,
  /// The result of a CUDA call, which can be assumed to succeed.
  Status,
  /// Code that we cannot see decides it.
  Opaque,
  /// A property of the device, within known bounds.
  Device,
  /// The analysis lost track of it, so it may be narrower than it looks.
  Imprecise,
  /// The same, since the standard library made it from the program's values.
  Computed,
  Uninitialized
};

enum class Rounding : uint8_t { Up, Down };

struct Term {
  enum KindType : uint8_t {
    /// \c Bits, sign-extended, or those of a double. An aggregate is all zeros.
    Constant,
    /// \c Op is its Origin. Ops[0], if any, is what it was computed from, and
    /// Ops[1], if any, is the value that findings presume it to have.
    Unknown,
    /// \c Op is a BinaryOperatorKind.
    Binary,
    /// \c Op is nonzero if the source asked for it.
    Cast,
    Round,
    /// Ops[0] ? Ops[1] : Ops[2].
    Select,
    /// Ops[0], as it was given to the variable \c Decl by \c Source.
    Named,
    /// The address of an object whose every access is seen. \c Bits is its age.
    Object,
    /// The address of the function \c Decl.
    Function,
    /// The address of part Ops[1], a Key or an index, of what Ops[0] points to.
    Member,
    /// The field or base class \c Decl. \c Op is nonzero within a union.
    Key,
    /// The aggregate Ops[0], with its part Ops[1] replaced by Ops[2].
    Update,
    /// Ops[0] and Ops[1], as the arguments of something unknown.
    Pair
  } Kind;
  TermType Type;
  uint8_t Op = 0;
  bool HasAddress = false;
  uint16_t Depth = 0;
  const Term *Ops[3] = {};
  uint64_t Bits = 0;
  const clang::NamedDecl *Decl = nullptr;
  const clang::Expr *Source = nullptr;
  const Term *Canonical = nullptr;

  Origin origin() const { return Origin(Op); }
  const Term *presumption() const { return Kind == Unknown ? Ops[1] : nullptr; }
  /// No finding may rest on a value for it.
  bool isLost() const {
    return Kind == Unknown && !Ops[1] && origin() >= Origin::Imprecise;
  }
  clang::BinaryOperatorKind opcode() const {
    return clang::BinaryOperatorKind(Op);
  }
  std::optional<uint64_t> constant() const {
    return Canonical->Kind == Constant ? std::optional(Canonical->Bits)
                                       : std::nullopt;
  }
};

/// Concrete arithmetic, as the machine does it. No result means undefined.
uint64_t wrap(uint64_t Bits, TermType Type);
std::optional<uint64_t> applyBinary(clang::BinaryOperatorKind Op,
                                    TermType Operands, uint64_t A, uint64_t B);
std::optional<uint64_t> applyCast(TermType From, TermType To, uint64_t Bits);
uint64_t applyRounding(Rounding Direction, uint64_t Bits);
inline bool isComparison(clang::BinaryOperatorKind Op) {
  return Op >= clang::BO_LT && Op <= clang::BO_NE;
}

/// What \p Pointer was before a cast made it unknown, or null.
const Term *beforeCast(const Term *Pointer);

/// Calls \p Visit once on each term below \p Roots, and descends where it
/// returns true.
void walkTerms(llvm::ArrayRef<const Term *> Roots,
               llvm::function_ref<bool(const Term *)> Visit);

/// Makes and owns terms.
class TermBuilder {
public:
  /// Deeper terms become unknown, which bounds every recursion over them.
  static constexpr unsigned MaxDepth = 256;

  const Term *constant(uint64_t Bits, TermType Type);
  const Term *boolean(bool Value) { return constant(Value, BoolType); }
  const Term *unknown(TermType Type, Origin From,
                      const clang::Expr *Source = nullptr,
                      const Term *Arguments = nullptr,
                      const clang::NamedDecl *Decl = nullptr);
  /// An unknown like \p Unknown, which findings take to be \p Presumed.
  const Term *presuming(const Term *Unknown, const Term *Presumed);
  const Term *binary(clang::BinaryOperatorKind Op, const Term *A,
                     const Term *B);
  const Term *cast(const Term *Value, TermType To, bool IsExplicit = false);
  const Term *round(Rounding Direction, const Term *Value);
  const Term *select(const Term *Condition, const Term *A, const Term *B);
  const Term *truth(const Term *Value);
  const Term *negation(const Term *Condition);
  const Term *named(const Term *Value, const clang::NamedDecl *Variable,
                    const clang::Expr *Source);
  const Term *pair(const Term *A, const Term *B);

  const Term *object();
  /// Objects made from now on have at least this age.
  uint64_t nextAge() const { return Objects; }
  const Term *function(const clang::NamedDecl *Function);
  const Term *key(const clang::NamedDecl *Part, bool InUnion = false);
  const Term *member(const Term *Address, const Term *Key);
  const Term *update(const Term *Aggregate, const Term *Key, const Term *Value);
  /// \p Source names the result if it is a new unknown.
  const Term *project(const Term *Aggregate, const Term *Key, TermType Type,
                      const clang::Expr *Source = nullptr);

  /// An unknown aggregate also stands for a scalar that was written unseen.
  const Term *readAs(const Term *Value, TermType Type,
                     const clang::Expr *Source = nullptr);

  /// An unknown that is the same whenever \p Value is.
  const Term *opaqueFunctionOf(const Term *Value);

  /// A term with an address in it grew too deep, so aliases are not all known.
  bool lostAddress() const { return LostAddress; }

private:
  const Term *make(Term T);
  const Term *intern(const Term &T);
  const Term *written(Term T, const Term *Canonical);
  const Term *foldBinary(clang::BinaryOperatorKind Op, const Term *A,
                         const Term *B);
  const Term *projectUncached(const Term *Aggregate, const Term *Key,
                              TermType Type, const clang::Expr *Source);

  llvm::BumpPtrAllocator Arena;
  llvm::DenseMap<
      std::tuple<uint32_t, const void *, const Term *, const Term *, uint64_t>,
      const Term *>
      Unique;
  llvm::DenseMap<std::tuple<const Term *, const Term *, unsigned>, const Term *>
      Projections;
  llvm::DenseMap<std::pair<const Term *, const Term *>, const Term *> Presuming;
  uint64_t Objects = 0;
  bool LostAddress = false;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VALUES_TERM_H
