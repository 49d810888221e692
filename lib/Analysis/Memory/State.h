//===- State.h - What holds at one point of a run -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_MEMORY_STATE_H
#define LAUNCHCHECK_LIB_ANALYSIS_MEMORY_STATE_H

#include "Values/Ranges.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <deque>

namespace launchcheck {

/// The conditions under which a point is reached, newest first.
struct Path {
  const Path *Before = nullptr;
  /// The nearest earlier node that is not Incidental.
  const Path *SignificantBefore = nullptr;
  unsigned Length = 0;
  /// Null at the start.
  const Term *Condition = nullptr;
  /// Holds in any ordinary run: a CUDA call succeeded, or a loop ended.
  bool Incidental = true;
  FactMap Facts{nullptr};

  const Path *significant() const {
    return Incidental ? SignificantBefore : this;
  }
};

/// The objects written so far, newest first, so that a merge need not look at
/// the others.
struct Trail {
  const Trail *Before;
  unsigned Length;
  const Term *Object;
};

/// Cheap to copy, since all its parts are persistent.
struct State {
  llvm::ImmutableMap<const Term *, const Term *> Values{nullptr};
  /// All memory that unseen code may reach, as an aggregate keyed by address.
  const Term *Outside = nullptr;
  /// For findings only: what each part of that memory that was written holds.
  llvm::ImmutableMap<const Term *, const Term *> Presumed{nullptr};
  const Trail *Writes = nullptr;
  /// Null if the point cannot be reached.
  const Path *Reached = nullptr;

  explicit operator bool() const { return Reached; }
};

/// The operations on states. An object whose address reaches unseen code has
/// escaped: from then on it is part of the outside memory.
class Memory {
public:
  explicit Memory(TermBuilder &Terms) : Terms(Terms) {}

  State start();

  const Term *load(State &S, const Term *Address, TermType Type,
                   const clang::Expr *Source = nullptr);
  void store(State &S, const Term *Address, const Term *Value);
  void setLength(const Term *Array, uint64_t Length) {
    Lengths[Array->Canonical] = Length;
  }
  /// Unseen code now has every address within \p Value.
  void escape(State &S, const Term *Value);
  /// Unseen code has run.
  void forgetOutside(State &S) {
    S.Outside = Terms.unknown(AggregateType, Origin::Opaque);
  }
  /// A destructor will follow any address that is stored in the object.
  void exposeContents(State &S, const Term *Address);
  bool hasEscaped(const State &S, const Term *Object) const;

  // Presumptions.cpp
  const Term *presumed(const State &S, const Term *Address, TermType Type,
                       const clang::Expr *Source = nullptr);
  /// The address that a pointer is presumed to be.
  const Term *presumedAddress(const Term *Address, unsigned Depth = 0);
  /// Whether the pointer, or the memory that it leads to, came from outside.
  bool isFreePointer(const Term *Pointer);
  bool holdsInput(const State &S, const Term *Address);
  /// \p Unknown, as the difference of two pointers into unknown memory.
  const Term *distance(const Term *To, const Term *From, const Term *Unknown);
  /// \p Condition, which findings take to be \p Truth if it is Computed.
  const Term *presumeIfComputed(const Term *Condition, bool Truth);
  /// The same for the conditions since \p Since, whose failure is fatal.
  void passComputedChecks(State &S, const Path *Since);
  /// Gives what a global holds until the run writes it.
  void presumeInitial(const Term *Address, const Term *Value) {
    FirstSeen[Address] = Value;
  }
  /// Code that was not followed may have written anything to \p Address.
  void handOver(State &S, const Term *Address, Origin From);
  /// The analysis has lost track of \p Address; of what the pointers there lead
  /// to; or of all outside memory.
  void doubt(State &S, const Term *Address);
  void doubtPointees(State &S, const Term *Address);
  void doubtAll(State &S);
  /// The work that doubtAll has done, which grows with the state.
  uint64_t Sweeps = 0;

  [[nodiscard]] State assume(State S, const Term *Condition, bool Truth);
  /// Records that a new unknown is within \p Range.
  void bound(State &S, const Term *Value, const llvm::ConstantRange &Range);
  /// Turns the conditions since \p Since into one that is Incidental.
  void markIncidental(State &S, const Path *Since);

  /// Joins two states that no run is in at once. \p InFirst gets the condition
  /// that tells them apart.
  [[nodiscard]] State merge(const State &A, const State &B,
                            const Term **InFirst = nullptr);

  /// Every write on every path, in order. The value is null for an escape, and
  /// for a write to outside memory.
  std::vector<std::pair<const Term *, const Term *>> Log;
  llvm::SmallPtrSet<const clang::NamedDecl *, 8> EscapedFunctions;

private:
  void set(State &S, const Term *Object, const Term *Value);
  bool isUntracked(const State &S, const Term *Address) const;
  void record(State &S, const Term *Address, const Term *Value);
  void presume(State &S, const Term *Address, const Term *Value);
  void mergePresumed(const State &A, const State &B, const Term *Choice,
                     const Term *Address, State &Result);
  const Term *conditionSince(const Path *P, const Path *Since,
                             bool &AllIncidental);
  const Path *extend(const Path *P, const Term *Condition, bool Incidental,
                     llvm::ArrayRef<Ranges::Fact> Facts);

  TermBuilder &Terms;
  llvm::ImmutableMap<const Term *, const Term *>::Factory Maps{
      /*canonicalize=*/false};
  FactMap::Factory FactMaps{/*canonicalize=*/false};
  std::deque<llvm::ConstantRange> RangeStorage;
  std::deque<Path> Paths;
  std::deque<Trail> Trails;
  llvm::SmallPtrSet<const Term *, 8> Exposed;
  llvm::DenseMap<const Term *, uint64_t> Lengths;
  /// What each outside address held when it was first read.
  llvm::DenseMap<const Term *, const Term *> FirstSeen;
  const Term *Lost = Terms.unknown(AggregateType, Origin::Imprecise);
  const Term *LostPointer = Terms.unknown(PointerType, Origin::Imprecise);
  const Term *Computed = Terms.unknown(AggregateType, Origin::Computed);
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_MEMORY_STATE_H
