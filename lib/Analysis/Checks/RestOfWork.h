//===- RestOfWork.h - Whether other code finishes a launch's work ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_CHECKS_RESTOFWORK_H
#define LAUNCHCHECK_LIB_ANALYSIS_CHECKS_RESTOFWORK_H

#include "Checks/Sampler.h"

namespace launchcheck {

/// What a launch leaves.
struct Rest {
  /// The inputs that the amount of work is computed from.
  Unknowns Counts;
  /// The size that falls short.
  const Term *Size;
  /// The first index that no thread has, and the bound that the kernel tests it
  /// against. They are unset if it makes no such test.
  std::optional<uint64_t> First{}, End{};
  /// The index of the first thread.
  int64_t Start = 0;
  /// The kernel's arguments that decide which elements a thread takes.
  uint64_t Slots = 0;
};

enum class Elsewhere {
  Nothing,
  /// Other code has to do with the work, and may do the rest or forbid the
  /// input.
  Possibly,
  /// It takes up where the launch stops, or cannot be seen.
  Likely
};

/// What another launch, the host, or code that is not followed does about the
/// rest, in the run of the program that \p Host describes.
Elsewhere findElsewhere(const Rest &Left, const Sampler &Launch,
                        const LaunchValues &Own, const Witness &Host);

/// Whether \p T is computed by a division, a remainder or a mask.
bool isRounded(const Term *T);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_CHECKS_RESTOFWORK_H
