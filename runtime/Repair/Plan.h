//===- Plan.h - Choosing a correction -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These functions call no driver and change nothing. Repair.h carries their
// plans out.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPAIR_PLAN_H
#define LAUNCHCHECK_RUNTIME_REPAIR_PLAN_H

#include "Repair/TwinSource.h"
#include "Report/Options.h"
#include "launchcheck/Rules/Check.h"
#include "launchcheck/Rules/TwinShape.h"
#include <map>
#include <variant>

namespace launchcheck {

struct Refusal {
  /// Null if the twin that it takes is missing. The TwinSource knows why.
  const char *Reason = nullptr;
  /// The driver's result, if it was the driver that refused a twin.
  int DriverError = 0;
};

/// The launch has no threads, so leaving it out computes the same.
struct SkipLaunch {};

/// Once the kernel is allowed these bytes, the launch goes ahead as asked.
struct RaiseAllowance {
  uint64_t Bytes;
};

struct TwinLaunch {
  TwinKind Kind;
  Facts Twin;
  TwinShape Shape;
  bool Asserts = false;
  /// It ran and failed before its launch returned, as it can where launches
  /// block.
  bool HasFailed = false;
};

using Correction =
    std::variant<Refusal, SkipLaunch, RaiseAllowance, TwinLaunch>;

/// The twins that were tried for this launch and could not run. No plan uses
/// them again.
using Setbacks = std::map<TwinKind, Refusal>;

/// Whether empty=skip applies to a launch with these faults.
bool isSkippable(const Request &R, const std::vector<Fault> &Faults);

/// What keeps the exact meaning of a launch that has \p Faults, if anything
/// does.
Correction planCorrection(const Request &R, const Facts &F,
                          const std::vector<Fault> &Faults, TwinSource &Twins,
                          const Setbacks &Failed = {});

/// Sends a valid launch through a twin, to test that twins are equivalent.
Correction planForcedTwin(const Request &R, const Facts &F, ForcedTwin Shape,
                          TwinSource &Twins, const Setbacks &Failed = {});

/// Whether as many blocks of a twin run at once as the program can have counted
/// on. The counts are for one of the context's \p Multiprocessors, and 0 if the
/// block does not fit.
bool keepsResidency(const Launch &L, const Facts &F, uint32_t OfKernel,
                    uint32_t OfTwin, uint32_t Multiprocessors);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPAIR_PLAN_H
