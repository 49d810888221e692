//===- Presumptions.h - What findings presume of memory -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A proof knows nothing of memory that unseen code may reach. A finding may not
// take it to hold just anything either: after "ready = false; log();" the test
// of "ready" is no free choice. So a finding is made for the run in which
// unseen code writes only what it is handed, and these are that run's values.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_MEMORY_PRESUMPTIONS_H
#define LAUNCHCHECK_LIB_ANALYSIS_MEMORY_PRESUMPTIONS_H

#include "Memory/Loans.h"
#include "Memory/State.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace launchcheck {

/// It cannot change what is certain, and a value leaves it only as a Presumed,
/// or as the presumption of an unknown.
class Presumptions {
public:
  Presumptions(TermBuilder &Terms, WriteLog &Log) : Terms(Terms), Log(Log) {}

  Presumed load(const State &S, const Term *Address, TermType Type,
                const clang::Expr *Source = nullptr) {
    if (!Lent.empty())
      noteRead(S, Address);
    return Presumed::strongly(read(S, Address, Type, Source),
                              Strong.contains(Address) &&
                                  !Writable.contains(Address));
  }
  void store(State &S, const Term *Address, const Term *Value);
  /// Takes over an object that escapes while it holds \p Content.
  void adopt(State &S, const Term *Object, const Term *Content);
  /// Gives what a global holds until the run writes it.
  void setInitial(const Term *Address, const Term *Value, bool IsStrong) {
    FirstSeen[Address] = Value;
    if (IsStrong)
      Strong.insert(Address);
  }
  /// Unseen code gets the address of \p Object. So long as all such code may
  /// only read it, what it is presumed to hold can give a size.
  void noteEscape(const Term *Object, bool IsReadOnly) {
    if (!IsReadOnly)
      Writable.insert(Object);
    else if (!Writable.contains(Object))
      Strong.insert(Object);
  }
  void merge(const State &A, const State &B, const Term *InA,
             const Term *Address, State &Result);
  /// Whether \p Later has written another value than \p Earlier has there.
  bool hasChanged(const State &Earlier, const State &Later,
                  const Term *Address);

  /// Code that was not followed may have written anything to \p Address.
  void handOver(State &S, const Term *Address, Origin From,
                const clang::Expr *Call = nullptr);
  /// The analysis has lost track of \p Address; of what the pointers there lead
  /// to; or of all outside memory.
  /// \{
  void invalidate(State &S, const Term *Address);
  void invalidatePointees(State &S, const Term *Address);
  void invalidateAll(State &S);
  /// \}
  /// Keeps what a model presumes of the object at \p Address, apart from its
  /// content and until it is handed over. \p Note is an aggregate.
  void annotate(State &S, const Term *Address, const Term *Note);
  /// An unknown that is presumed to be a part of that note. It is \p Otherwise
  /// on the paths with no such part.
  const Term *recall(const State &S, const Term *Address, const Term *Key,
                     const Term *Otherwise);

  /// \p Call gets \p Object as a constant, and could cast that away.
  void lend(State &S, const Term *Object, const clang::Expr *Call);
  /// The program itself has written to \p Address, so no earlier loan matters.
  void endLoan(State &S, const Term *Address) {
    if (const Term *Place = Lent.empty() || !S ? nullptr : placeOfLoan(Address))
      store(S, Place, Terms.constant(0, AggregateType));
  }
  LoansByRead takeLoans() { return std::move(Loans); }

  /// The work of invalidateAll since the last call, which grows with the state.
  uint64_t takeSweeps() { return std::exchange(Sweeps, 0); }

  /// The same for values that are presumed to be equal.
  const void *identityOf(const Term *Value) { return addressOf(Value); }
  /// The address of the whole that \p Pointer is presumed to lead into.
  const Term *rootOf(const Term *Pointer);
  /// Whether the pointer, or the memory that it leads to, came from outside.
  /// \{
  bool isFreePointer(const Term *Pointer);
  bool holdsInput(const State &S, const Term *Address);
  /// \}
  /// \p Unknown, as the difference of two pointers into unknown memory.
  const Term *distance(const Term *To, const Term *From, const Term *Unknown);
  static bool isComputed(const Term *Condition);
  /// \p Condition, which findings take to be \p Truth if it is Computed.
  const Term *presumeIfComputed(const Term *Condition, bool Truth);

private:
  /// The address that a pointer is presumed to be.
  const Term *addressOf(const Term *Pointer, unsigned Depth = 0);
  const Term *read(const State &S, const Term *Address, TermType Type,
                   const clang::Expr *Source = nullptr);
  /// Whether the object at \p Part is within that at \p Whole, or is it.
  bool isWithin(const Term *Part, const Term *Whole);
  void dropNotes(State &S, const Term *Whole);
  /// Where Loan::Untouched is kept for that part of an object, or null.
  const Term *placeOfLoan(const Term *Address);
  void noteRead(const State &S, const Term *Address);

  TermBuilder &Terms;
  WriteLog &Log;
  llvm::BumpPtrAllocator Arena;
  /// What each outside address held when it was first read.
  llvm::DenseMap<const Term *, const Term *> FirstSeen;
  llvm::SmallPtrSet<const Term *, 4> Strong, Writable;
  /// The address at which each object's note is kept.
  llvm::SmallMapVector<const Term *, const Term *, 2> Notes;
  struct LentObject {
    const clang::Expr *LastCall;
    /// The address at which Loan::Untouched is kept.
    const Term *Place;
  };
  llvm::DenseMap<const Term *, LentObject> Lent;
  LoansByRead Loans;
  uint64_t Sweeps = 0;
  const Term *Lost = Terms.lost(AggregateType);
  const Term *LostPointer = Terms.lost(AddressType);
  const Term *Computed = Terms.unknown(AggregateType, Origin::Computed);
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_MEMORY_PRESUMPTIONS_H
