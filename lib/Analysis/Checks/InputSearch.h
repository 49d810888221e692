//===- InputSearch.h - Trying values for inputs ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_CHECKS_INPUTSEARCH_H
#define LAUNCHCHECK_LIB_ANALYSIS_CHECKS_INPUTSEARCH_H

#include "Verdicts/Inputs.h"

namespace launchcheck {

/// A call that allows a kernel more shared memory, before its launch.
struct OptIn {
  const Term *Bytes;
  /// When it is made, of the times that the launch is.
  llvm::SmallVector<const Term *, 1> Conditions;
  const Term *Status;
};

/// A launch on one target, from a run or from summaries.
struct SymbolicLaunch {
  /// One from summaries has no site and no stack.
  const Visit &V;
  /// Null if it is from summaries.
  const FileContext *File;
  const Device &Target;
  llvm::ArrayRef<InputRange> Declared;
  std::string KernelName;
  /// Its allowance is that before the opt-ins below.
  Kernel K{};
  llvm::SmallVector<OptIn, 1> OptIns{};
  /// The numbers that its kernel reads, for a rule on the kernel.
  llvm::SmallVector<const Term *, 0> Told{};

  /// Those, after the sizes.
  llvm::SmallVector<const Term *, 8> values() const;

  llvm::ConstantRange rangeOf(const Term *T) const;
  /// Those that the launch or its conditions read, with the target's values.
  llvm::SmallVector<Binding, 2>
  propertiesOfDevice(llvm::ArrayRef<Requirement> Required) const;
};

class InputSearch : public SymbolicLaunch {
public:
  using Test = llvm::function_ref<bool(Witness &)>;
  /// Inputs that all get the value that is tried, or the nearest that they can.
  using Varied = llvm::ArrayRef<const UnknownTerm *>;

  InputSearch(SymbolicLaunch L, llvm::ArrayRef<Requirement> Required);

  const llvm::ArrayRef<Requirement> Required;

  /// The integers in \p Size that a caller chooses, and that no unseen code
  /// judges. None if other code has a part in the size.
  Unknowns inputsOf(const Term *Size, Operand Part) const;

  /// Nothing unless the path can be taken. The result must not outlive this.
  std::optional<Witness> witnessAt(Varied Inputs, uint64_t Value) const;

  /// The same for a value of each input. The search begins at \p Start, which
  /// may be null.
  std::optional<Witness> witnessWith(llvm::ArrayRef<Binding> Inputs,
                                     const Witness *Start) const;

  /// The least positive value that \p Fails holds for. The input is doubled
  /// until it does, and bisection then finds the last value that works.
  std::optional<uint64_t> leastFailing(Varied Inputs, Test Fails) const;

  /// What the path and the user allow an input, less any negative values.
  std::pair<uint64_t, uint64_t> boundsOf(const UnknownTerm *Input) const;

  /// The least that \p Size can be with \p Values, if it grows with what is
  /// lost.
  static std::optional<uint64_t> leastValue(const Term *Size, Witness &Values);

  std::string nameOf(const UnknownTerm *Input) const;

  /// What holds of \p Inputs under any rule, given values that fail.
  Evidence gather(Varied Inputs, Witness &Values) const;

  /// The comparisons and flags that the path's conditions are made of.
  llvm::ArrayRef<const Term *> tests() const;

  /// The inputs that a condition orders against \p Input.
  Unknowns rivalsOf(const UnknownTerm *Input) const;

  /// Whether what is not known may bound \p Input on the path.
  bool isJudgedUnseen(const UnknownTerm *Input) const;

  llvm::ArrayRef<Binding> ofDevice() const { return OfDevice; }

private:
  /// Small values that take the path, or null. Other searches begin there.
  const Witness *startFor(Varied Inputs) const;
  std::optional<Witness> solve(Varied Inputs, uint64_t Value,
                               const Witness *Start) const;
  bool isInput(const UnknownTerm *Unknown, Operand Part) const;
  void findDeclared();
  void findRelevant();

  const llvm::SmallVector<const Term *, 8> Sizes = values();
  llvm::SmallVector<Binding, 2> OfDevice;
  /// The conditions that a witness must meet.
  std::vector<Requirement> Relevant;
  /// The parts of the sizes for whose names the user gave a range.
  llvm::SmallVector<std::pair<const Term *, const InputRange *>, 2> Ranged;
  /// The rules ask the same for each size, and for each cast in it.
  mutable std::map<llvm::SmallVector<Binding, 2>, std::optional<Witness>>
      Witnesses;
  mutable std::map<Unknowns, std::optional<Witness>> Starts;
  /// How many searches have run out of fuel.
  mutable unsigned Exhausted = 0;
  mutable llvm::DenseMap<const UnknownTerm *, std::pair<uint64_t, uint64_t>>
      Bounds;
  mutable llvm::DenseMap<const UnknownTerm *, bool> JudgedUnseen;
  mutable std::optional<std::vector<const Term *>> Tests;
};

/// Whether \p Input is part of \p Value, and does more than choose it.
bool flowsInto(const UnknownTerm *Input, const Term *Value);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_CHECKS_INPUTSEARCH_H
