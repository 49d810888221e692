//===- State.h - The state of the program at one point --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_MEMORY_STATE_H
#define LAUNCHCHECK_LIB_ANALYSIS_MEMORY_STATE_H

#include "Values/Path.h"

namespace launchcheck {

/// What holds in every run that reaches the point. Only Memory changes it.
class CertainState {
public:
  bool contains(const Term *Object) const { return Values.find(Object); }
  /// Null unless the object exists and has not escaped.
  const Term *valueOf(const Term *Object) const {
    return Values.lookup(Object);
  }
  /// Whether its address has reached unseen code, which makes the object part
  /// of the outside memory.
  bool hasEscaped(const Term *Object) const {
    const Term *const *Value = Values.find(Object);
    return Value && !*Value;
  }
  /// All memory that unseen code may reach, as an aggregate keyed by address.
  const Term *outside() const { return Outside; }

  void print(llvm::raw_ostream &OS) const;

private:
  friend class Memory;
  TermMap<Term> Values;
  const Term *Outside = nullptr;
};

/// What a finding takes the written parts of outside memory to hold. Only
/// Presumptions reads or changes it.
class PresumedState {
public:
  void print(llvm::raw_ostream &OS) const;

private:
  friend class Presumptions;
  const Term *lookup(const Term *Address) const {
    return Values.lookup(Address);
  }

  TermMap<Term> Values;
};

/// The addresses written so far, newest first, so that a merge need not look at
/// the others.
struct Trail {
  const Trail *Before;
  unsigned Length;
  const Term *Address;
};

/// Cheap to copy, since all its parts are persistent.
struct State {
  CertainState Certain;
  PresumedState Presumed;
  const Trail *Writes = nullptr;
  /// Null if the point cannot be reached.
  const Path *Reached = nullptr;

  explicit operator bool() const { return Reached; }

  void print(llvm::raw_ostream &OS) const;
  LLVM_DUMP_METHOD void dump() const;
};

using States = llvm::SmallVector<State, 2>;

/// Every write on every path, in order.
class WriteLog {
public:
  struct Write {
    const Term *Address;
    /// Null for an escape, and for a write to outside memory.
    const Term *Value;
  };

  void record(State &S, const Term *Address, const Term *Value);
  size_t size() const { return Writes.size(); }
  Write operator[](size_t Position) const { return Writes[Position]; }

private:
  std::vector<Write> Writes;
  std::deque<Trail> Trails;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_MEMORY_STATE_H
