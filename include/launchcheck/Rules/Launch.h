//===- Launch.h - A concrete launch and kernel ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RULES_LAUNCH_H
#define LAUNCHCHECK_RULES_LAUNCH_H

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace launchcheck {

/// The x, y and z sizes of a grid, block or cluster.
using Extent = std::array<uint32_t, 3>;

/// The product of the axes, or UINT64_MAX if that does not fit.
inline uint64_t volume(const Extent &E) {
  uint64_t Product = 0;
  return __builtin_mul_overflow(uint64_t(E[0]) * E[1], uint64_t(E[2]), &Product)
             ? UINT64_MAX
             : Product;
}

/// What a launch's attributes put in the place of an opt-in of its kernel. The
/// last allows the most.
enum class Permission : uint8_t {
  Denied,
  OfKernel,
  Granted,
  /// An attribute that we do not know may raise even the device's limit.
  Unknown
};

struct Permissions {
  Permission SharedMemory = Permission::OfKernel,
             ClusterSize = Permission::OfKernel;

  /// Takes one launch attribute into account. \p Mode is the first int of its
  /// value, if that is known.
  void apply(uint64_t Id, std::optional<uint64_t> Mode);
};

/// The ids of the launch attributes that CUDA 13.2 added.
inline constexpr unsigned ClusterSizeModeAttribute = 17,
                          SharedMemoryModeAttribute = 18;

struct Launch {
  Extent Grid = {1, 1, 1};
  Extent Block = {1, 1, 1};
  uint64_t DynamicShared = 0;
  bool Cooperative = false;
  std::optional<Extent> Cluster;
  Permissions Modes;
};

/// What the rules know of a kernel. Each default gives no finding.
struct Kernel {
  /// Registers for each thread.
  uint32_t Registers = 0;
  uint64_t StaticShared = 0;
  /// The first argument of __launch_bounds__.
  std::optional<uint32_t> LaunchBound;
  /// The dynamic shared bytes that the kernel is currently allowed.
  std::optional<uint64_t> SharedAllowance;
  /// The argument of __cluster_dims__.
  std::optional<Extent> RequiredCluster;
  bool AllowsNonPortableCluster = true;
  /// The third argument of __launch_bounds__.
  std::optional<uint32_t> ClusterBound;
  /// The first argument of __block_size__. The grid then counts clusters.
  std::optional<Extent> RequiredBlock;
};

/// The parts of a launch that a finding can point at.
enum class Operand { Grid, Block, Shared, Cluster };

/// For example "grid.y". A negative axis gives the name of the whole operand.
std::string operandName(Operand Part, int Axis);

/// For example "(2, 240000, 1)".
std::string formatExtent(const Extent &E);

/// The whole configuration, as a phrase.
std::string formatLaunch(const Launch &L);

} // namespace launchcheck

#endif // LAUNCHCHECK_RULES_LAUNCH_H
