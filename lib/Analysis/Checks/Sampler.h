//===- Sampler.h - A launch and its kernel, for chosen inputs -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_CHECKS_SAMPLER_H
#define LAUNCHCHECK_LIB_ANALYSIS_CHECKS_SAMPLER_H

#include "Checks/InputSearch.h"
#include "Kernel/Footprints.h"
#include "Kernel/Thread.h"
#include "Verdicts/Candidate.h"

namespace launchcheck {

/// A visit whose kernel has a footprint.
struct KernelLaunch {
  static std::optional<KernelLaunch> of(const Visit &V, Run &Whole,
                                        FootprintTable &Footprints);

  const Visit &V;
  const clang::FunctionDecl *Function;
  const Footprint &Kernel;
  /// One for each slot. It may be null.
  llvm::SmallVector<const Term *, 8> Arguments;

  /// The size that belongs to an axis of blockIdx or threadIdx.
  const Term *sizeOf(unsigned Axis) const { return V.sizes()[Axis]; }
  llvm::SmallVector<const Term *, 0> sizesOf(Variables Axes) const;
  /// The numbers that it gives for \p Slots.
  llvm::SmallVector<const Term *, 0>
  numbersFor(uint64_t Slots = UINT64_MAX) const;
  LaunchValues valuesWith(Witness &Inputs) const;
};

/// A valid launch that the program makes for some inputs.
struct Sample {
  Witness Host;
  LaunchValues Values;
};

/// It must outlive its samples.
class Sampler : public KernelLaunch {
public:
  Sampler(const KernelLaunch &Launch, const VisitContext &Context, Run &Whole,
          FootprintTable &Footprints, llvm::ArrayRef<Requirement> Required);

  const VisitContext &Context;
  Run &Whole;
  FootprintTable &Footprints;
  const std::string &Name;
  const InputSearch Search;
  /// The integers that the sizes and the arguments are computed from.
  Unknowns Inputs;
  /// Whether nothing else can change them.
  bool AreAllInputs = true;

  /// Those that have a part in \p Terms.
  Unknowns inputsIn(llvm::ArrayRef<const Term *> Terms) const;
  /// All that a witness chooses in them, less the properties of the device.
  Unknowns dataIn(llvm::ArrayRef<const Term *> Terms) const;

  /// The other inputs are as in \p From, where the path allows that.
  std::optional<Sample> at(llvm::ArrayRef<Binding> Changed,
                           const Sample &From) const;
  /// Each input of the program's has \p Value, or the nearest that it can.
  std::optional<Sample> allAt(uint64_t Value) const;
  /// One with small inputs, or null.
  const Sample *smallest() const;

  uint64_t valueOf(const UnknownTerm *Input, const Sample &S) const;
  /// For example " when 'n' is 257". Empty if no input has a name.
  std::string describe(const Unknowns &Named, const Sample &S) const;
  Evidence gather(const Unknowns &Deciding) const;

  /// Values that meet every condition on the way to the launch. Nothing if one
  /// cannot be evaluated, or may be there to keep such a launch from being
  /// made.
  std::optional<Witness> confirm(const Sample &S) const;

private:
  std::optional<Sample> complete(std::optional<Witness> Host) const;
  bool overflowsOnHost(Witness &Host) const;

  /// The steps of the host's arithmetic that give 32 bits.
  llvm::SmallVector<const Term *> NarrowSteps;
  /// A value was read from memory that unseen code may have changed.
  bool IsPresumed = false;
  mutable std::optional<std::optional<Sample>> Smallest;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_CHECKS_SAMPLER_H
