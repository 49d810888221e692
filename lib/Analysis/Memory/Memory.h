//===- Memory.h - What is certain of memory -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_MEMORY_MEMORY_H
#define LAUNCHCHECK_LIB_ANALYSIS_MEMORY_MEMORY_H

#include "Memory/Presumptions.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace launchcheck {

/// The operations on states, which must not outlive it. Each does nothing to a
/// state that cannot be reached.
class Memory {
public:
  Memory(TermBuilder &Terms, PathBuilder &Paths) : Terms(Terms), Paths(Paths) {}

  State start();
  [[nodiscard]] State assume(State S, const Term *Condition, bool Truth);
  /// Joins two states that no run is in at once. \p InFirst gets the condition
  /// that tells them apart.
  [[nodiscard]] State merge(const State &A, const State &B,
                            const Term **InFirst = nullptr);

  /// What is read from outside memory is an unknown with a presumption.
  const Term *load(State &S, const Term *Address, TermType Type,
                   const clang::Expr *Source = nullptr);
  void store(State &S, const Term *Address, const Term *Value);
  void setLength(const Term *Array, uint64_t Length) {
    Lengths[Array->canonical()] = Length;
  }
  /// Unseen code now has every address within \p Value.
  /// With \p IsReadOnly it may not write through those, but may through the
  /// pointers that it finds there.
  void escape(State &S, const Term *Value, bool IsReadOnly = false);
  /// Unseen code has copied what is \p Levels pointers on from \p Value, and
  /// has kept none of those pointers.
  void escapeCopy(State &S, const Term *Value, unsigned Levels);
  /// The object outlives the block that made it.
  void markAllocated(const Term *Object) { Allocated.insert(Object); }
  /// Unseen code has run.
  void forgetOutside(State &S) {
    S.Certain.Outside = Terms.unknown(AggregateType, Origin::Opaque);
  }
  /// A destructor will follow any address that is stored in the object.
  /// With \p IsOwner, all that it does with those is to destroy their objects.
  void exposeContents(State &S, const Term *Address, bool IsOwner = false);
  /// \p Entry, less all knowledge of what any path has written since the log
  /// had \p LogStart entries.
  [[nodiscard]] State forgetWrites(State Entry, size_t LogStart);

  /// Neither a proof nor a finding knows what is at \p Address any more.
  void loseContent(State &S, const Term *Address);
  /// Unseen code may have written to \p Address.
  void handOver(State &S, const Term *Address, Origin From,
                const clang::Expr *Call);
  /// What the program has stored to or handed over, on any path and in order.
  llvm::ArrayRef<const Term *> targets() const { return Targets; }

  const WriteLog &log() const { return Log; }
  Presumptions &presumptions() { return Presuming; }
  const auto &escapedFunctions() const { return EscapedFunctions; }

private:
  void set(State &S, const Term *Object, const Term *Value);
  void expose(State &S, const Term *Content, bool IsOwner);
  bool isUntracked(const State &S, const Term *Address) const;

  TermBuilder &Terms;
  PathBuilder &Paths;
  WriteLog Log;
  std::vector<const Term *> Targets;
  Presumptions Presuming{Terms, Log};
  llvm::BumpPtrAllocator Arena;
  /// The objects that a destructor will look into, and whether each is an
  /// owner.
  llvm::SmallDenseMap<const Term *, bool, 8> Exposed;
  llvm::SmallPtrSet<const Term *, 8> Allocated;
  llvm::SmallPtrSet<const clang::FunctionDecl *, 8> EscapedFunctions;
  llvm::DenseMap<const Term *, uint64_t> Lengths;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_MEMORY_MEMORY_H
