//===- Device.h - Limits of devices and architectures ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RULES_DEVICE_H
#define LAUNCHCHECK_RULES_DEVICE_H

#include "launchcheck/Rules/Launch.h"
#include <string_view>
#include <vector>

namespace launchcheck {

/// Every architecture has these limits.
inline constexpr Extent MaxGridOfAll = {2147483647, 65535, 65535};
inline constexpr Extent MaxBlockOfAll = {1024, 1024, 64};
inline constexpr uint32_t MaxThreadsOfAll = 1024;
inline constexpr uint32_t WarpSize = 32;
inline constexpr uint32_t MaxRegistersPerThread = 255;

/// The limits of a live device, or of every device of one architecture. The
/// defaults are those that hold on every architecture.
struct Device {
  /// What a message calls it: "sm_90" or "NVIDIA H200".
  std::string Name;
  /// 90 for sm_90.
  unsigned Capability = 0;
  /// False if only the limits common to all architectures are known. They can
  /// prove a launch valid, and the rules claim no fault from those that vary.
  bool Known = false;
  /// 80 if it is a target only because it can run PTX for compute_80, or 0.
  unsigned ByPtxFor = 0;

  Extent MaxGrid = MaxGridOfAll;
  Extent MaxBlock = MaxBlockOfAll;
  uint32_t MaxThreadsPerBlock = MaxThreadsOfAll;
  uint32_t RegistersPerBlock = 65536;
  uint64_t DefaultSharedPerBlock = 48 * 1024;
  uint64_t MaxSharedPerBlock = 48 * 1024;

  /// 0 for an architecture, whose devices differ.
  uint32_t Multiprocessors = 0;
  uint32_t ThreadsPerMultiprocessor = 0;
  uint32_t RegistersPerMultiprocessor = 65536;
  uint64_t SharedPerMultiprocessor = 0;
  uint64_t ReservedSharedPerBlock = 0;

  /// What a kernel may have with no opt-in, beside its static bytes.
  uint64_t defaultDynamicShared(uint64_t Static) const {
    return Static < DefaultSharedPerBlock ? DefaultSharedPerBlock - Static : 0;
  }
  bool supportsClusters() const { return Capability >= 90; }
};

/// Every architecture whose limits are known, oldest first.
std::vector<Device> knownArchitectures();

/// The limits of the architecture with this compute capability. For 0, those
/// common to all.
Device architecture(unsigned Capability);

/// Parses "sm_90", "sm_90a", "sm_100f", "compute_90" or "90". An architecture
/// that is well spelled and unknown gets the common limits.
std::optional<Device> parseArchitecture(std::string_view Name);

/// Appends a comma-separated list to \p Devices. Returns a message on failure.
std::optional<std::string> parseArchitectures(std::string_view List,
                                              std::vector<Device> &Devices);

/// What to tell the user of a device that is not Known.
std::string unknownArchitectureMessage(const Device &D);

} // namespace launchcheck

#endif // LAUNCHCHECK_RULES_DEVICE_H
