//===- Witness.h - Values that take a path --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Ranges can only show that a path is impossible. A finding needs the
// opposite, so it rests on values that are evaluated to take the path.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VALUES_WITNESS_H
#define LAUNCHCHECK_LIB_ANALYSIS_VALUES_WITNESS_H

#include "Values/Path.h"

namespace launchcheck {

/// A term, and whether it must be other than 0.
using Requirement = std::pair<const Term *, bool>;

/// An unknown, and the value that it must have.
using Binding = std::pair<const UnknownTerm *, uint64_t>;

/// The significant conditions of a path, or nothing if they are too many.
std::optional<std::vector<Requirement>> requirementsOf(const Path *Reached);

/// The conditions that must each hold for \p Required to. A search meets them
/// more easily one by one.
std::vector<Requirement>
splitConjunctions(llvm::ArrayRef<Requirement> Required);

/// A value for each unknown that is not lost. Every CUDA call succeeds.
class Witness {
public:
  /// \p Required must outlive the witness.
  Witness(const Path *Reached, llvm::ArrayRef<Requirement> Required);

  /// Searches, within a budget, for values that meet the requirements, and
  /// that agree with \p Fixed.
  bool solve(llvm::ArrayRef<Binding> Fixed = {});
  bool isExhausted() const { return Fuel <= 0; }
  /// Takes each condition that cannot be evaluated to hold. That is enough for
  /// advice, and not for a fault. Advice tries many values, so each gets less
  /// time.
  void trustUnknowable();
  /// The conditions that test an unknown with these values. The others compare
  /// constants, given the arms that are taken.
  std::vector<Requirement> openRequirements();

  /// Nothing if an operation is undefined, or needs a value that is lost.
  std::optional<uint64_t> evaluate(const Term *T);
  /// \p T is an unknown, or any term whose operands are to be ignored.
  void set(const Term *T, uint64_t Bits);
  llvm::ConstantRange rangeOf(const Term *T) const;

private:
  std::optional<uint64_t> compute(const Term *T);
  uint64_t valueOf(const Term *Unknown);
  bool isFreeTest(const Requirement &R) const;
  const Term *lostTestIn(const Term *T);
  bool holdsEitherWay(const Requirement &R, unsigned Tests);
  bool holds(const Requirement &R);
  bool holdsUpTo(size_t Last);
  size_t meetInOrder(llvm::ArrayRef<Binding> Fixed);
  bool adjust(size_t Last, llvm::ArrayRef<const Term *> Free, unsigned Changes);
  llvm::SmallVector<uint64_t, 32> candidates(const Term *Unknown,
                                             const Term *Condition);

  const Path *Reached;
  llvm::ArrayRef<Requirement> Required;
  llvm::DenseMap<const Term *, uint64_t> Values;
  llvm::DenseMap<const Term *, std::optional<uint64_t>> Cache;
  int64_t Fuel;
  bool TrustsUnknowable = false;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VALUES_WITNESS_H
