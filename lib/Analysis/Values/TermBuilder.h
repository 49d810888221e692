//===- TermBuilder.h - Making and folding terms ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VALUES_TERMBUILDER_H
#define LAUNCHCHECK_LIB_ANALYSIS_VALUES_TERMBUILDER_H

#include "Values/Term.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Allocator.h"

namespace launchcheck {

/// Makes and owns terms. Operands whose types do not fit give an unknown, since
/// the source may hold anything.
class TermBuilder {
public:
  /// Deeper terms become unknown, which bounds every recursion over them.
  static constexpr unsigned MaxDepth = 256;

  const Term *constant(uint64_t Bits, TermType Type);
  const Term *boolean(bool Value) { return Value ? True : False; }
  const Term *index(uint64_t Position) { return constant(Position, IndexType); }
  const Term *unknown(TermType Type, Origin From,
                      const clang::Expr *Source = nullptr,
                      const Term *Arguments = nullptr,
                      const clang::NamedDecl *Variable = nullptr);
  /// \p Info must outlive the builder.
  const Term *imported(TermType Type, Origin From, const Term *Arguments,
                       const InputInfo &Info);
  /// A value that the analysis has lost track of.
  const Term *lost(TermType Type) { return unknown(Type, Origin::Imprecise); }
  /// An unknown like \p Unknown, which findings take to be \p Value.
  const Term *presuming(const Term *Unknown, Presumed Value);
  /// A value that is \p ForProofs to a proof, and \p ForFindings to a
  /// finding.
  const Term *twoFaced(const Term *ForProofs, const Term *ForFindings);
  /// A check that is true to a finding, which can tell that it was not
  /// verified.
  /// \p Guess is the expression that it tests, if other outcomes are as
  /// ordinary.
  const Term *takenToPass(const Term *Condition,
                          const clang::Expr *Guess = nullptr);

  const Term *binary(clang::BinaryOperatorKind Op, const Term *A,
                     const Term *B);
  const Term *convert(const Term *Value, TermType To, bool IsExplicit = false);
  const Term *math(MathFunction F, const Term *Value);
  const Term *select(const Term *Condition, const Term *A, const Term *B);
  const Term *truth(const Term *Value);
  const Term *negation(const Term *Condition);
  const Term *both(const Term *A, const Term *B) {
    return select(A, B, boolean(false));
  }
  const Term *named(const Term *Value, const clang::NamedDecl *Variable,
                    const clang::Expr *Source);
  const Term *pair(const Term *First, const Term *Rest);

  const Term *object();
  /// Objects made from now on have at least this age.
  uint64_t nextAge() const { return Objects; }
  const Term *function(const clang::FunctionDecl *Function);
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
  template <typename Kind> const Term *make(Kind T);
  /// \p Detail is what tells it from others with the same operands.
  template <typename Kind>
  const Term *intern(const Kind &T, uint64_t Detail = 0);
  template <typename Kind>
  const Term *written(Kind T, const Term *Canonical, bool HasSameDetail = true);
  const Term *foldBinary(clang::BinaryOperatorKind Op, const Term *A,
                         const Term *B);
  const Term *projectUncached(const Term *Aggregate, const Term *Key,
                              TermType Type, const clang::Expr *Source);

  /// The kind and type, the operands and the detail of a canonical term.
  using Identity =
      std::tuple<unsigned, const Term *, const Term *, const Term *, uint64_t>;
  /// A tuple's own hash mixes after each member, at several times the cost.
  struct IdentityInfo : llvm::DenseMapInfo<Identity> {
    static unsigned getHashValue(const Identity &Id);
  };

  llvm::BumpPtrAllocator Arena;
  llvm::DenseMap<Identity, const Term *, IdentityInfo> Unique;
  llvm::DenseMap<std::tuple<const Term *, const Term *, unsigned>, const Term *>
      Projections;
  llvm::DenseMap<std::pair<const Term *, const Term *>, const Term *> Presuming;
  uint64_t Objects = 0;
  bool LostAddress = false;
  const Term *True = constant(1, BoolType), *False = constant(0, BoolType);
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VALUES_TERMBUILDER_H
