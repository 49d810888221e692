//===- KernelRule.h - A rule on a launch together with its kernel ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_CHECKS_KERNELRULE_H
#define LAUNCHCHECK_LIB_ANALYSIS_CHECKS_KERNELRULE_H

#include "Checks/Sampler.h"

namespace launchcheck {

struct KernelFault {
  std::string Message;
  /// The size that it is shown on, unless it has a place in the kernel.
  Operand Part = Operand::Grid;
  int Axis = -1;
  Footprint::SourceId Where = 0;
  /// A note in the kernel, for a fault that is shown on the launch.
  Footprint::SourceId Cause = 0;
  std::string OnCause{};
  /// What to do.
  std::string Cure{};
  /// If it is not empty, why the fault can only be advice.
  std::string Caveat{};
  Evidence Why{};
};

/// Whether a place in the kernel has no finding of the rule yet.
using PlaceFilter = llvm::function_ref<bool(Footprint::SourceId)>;

#define KERNEL_RULE(Id, Name, When, Summary)                                   \
  std::vector<KernelFault> find##Id(const Sampler &, PlaceFilter);
#include "launchcheck/Rules/Rules.def"

/// The part and axis of the size that belongs to an index.
inline std::pair<Operand, int> operandOf(unsigned Axis) {
  return {Axis < FirstThreadAxis ? Operand::Grid : Operand::Block,
          Axis % FirstThreadAxis};
}

inline bool areAmong(const Unknowns &Some, const Unknowns &All) {
  return llvm::all_of(
      Some, [&](const UnknownTerm *U) { return llvm::is_contained(All, U); });
}

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_CHECKS_KERNELRULE_H
