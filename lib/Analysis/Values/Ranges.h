//===- Ranges.h - The values that a term can take -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VALUES_RANGES_H
#define LAUNCHCHECK_LIB_ANALYSIS_VALUES_RANGES_H

#include "Values/Term.h"
#include "Values/TermMap.h"
#include "llvm/IR/ConstantRange.h"

namespace launchcheck {

/// Bounds that hold for canonical terms on some path.
using FactMap = TermMap<llvm::ConstantRange>;

/// Answers soundly whatever its fuel: without any, every range is full.
/// Arithmetic wraps, so that no proof rests on the absence of overflow.
class Ranges {
public:
  using Fact = std::pair<const Term *, llvm::ConstantRange>;

  Ranges(FactMap Known, unsigned Fuel) : Known(Known), Fuel(Fuel) {}

  /// \p T is an integer.
  llvm::ConstantRange of(const Term *T);

  /// Adds what follows from a condition. Returns false if it cannot hold.
  bool assume(const Term *Condition, bool Truth);

  /// What has been assumed so far, each fact at least as tight as earlier ones.
  llvm::ArrayRef<Fact> assumed() const { return Assumed; }
  void retract(size_t Count) { Assumed.truncate(Count); }

private:
  struct Interval {
    double Low, High;
  };

  llvm::ConstantRange recorded(const Term *T) const;
  llvm::ConstantRange compute(const Term *T);
  llvm::ConstantRange computeBinary(const BinaryTerm *T);
  llvm::ConstantRange computeFromFloat(const CastTerm *T);
  /// Nothing if the value may be infinite or not a number.
  std::optional<Interval> ofFloat(const Term *T);
  bool narrow(const Term *T, const llvm::ConstantRange &Allowed);
  bool narrowSelect(const SelectTerm *T, const llvm::ConstantRange &Allowed);
  bool narrowComparison(const BinaryTerm *T, bool Truth);

  FactMap Known;
  llvm::SmallVector<Fact, 8> Assumed;
  unsigned Fuel;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VALUES_RANGES_H
