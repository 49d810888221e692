//===- Profile.h - What is known of compiled kernels ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_FORMATS_PROFILE_H
#define LAUNCHCHECK_FORMATS_PROFILE_H

#include "launchcheck/Formats/File.h"
#include "launchcheck/Formats/Finding.h"
#include "launchcheck/Rules/Launch.h"
#include <map>
#include <tuple>
#include <vector>

namespace launchcheck {

struct Configuration {
  Launch Shape;
  uint64_t Launches = 0;
  /// How many of the launches were not valid as asked for.
  uint64_t Refused = 0;
  /// The user's line that made the first of them, if that is known.
  Place Where;
};

/// The sizes of a launch that have limits of their own.
namespace peak {
enum { GridX, GridY, GridZ, BlockZ, Threads, Shared, Count };
inline constexpr const char *Names[Count] = {"grid.x",  "grid.y",  "grid.z",
                                             "block.z", "threads", "shared"};
} // namespace peak

/// The greatest value of each size, over all launches.
struct Peaks {
  Extent Grid = {0, 0, 0};
  Extent Block = {0, 0, 0};
  uint64_t Threads = 0;
  uint64_t DynamicShared = 0;

  static Peaks of(const Launch &L) {
    return {L.Grid, L.Block, volume(L.Block), L.DynamicShared};
  }
  std::array<uint64_t, peak::Count> sizes() const {
    return {Grid[0], Grid[1], Grid[2], Block[2], Threads, DynamicShared};
  }
  /// Returns whether one of the sizes rose.
  bool raise(const Peaks &To);
};

struct KernelProfile {
  /// Keeps memory flat when every launch has another size.
  static constexpr size_t MaxConfigurations = 64;

  std::string Symbol;
  unsigned Capability = 0;
  uint32_t Registers = 0;
  uint64_t StaticShared = 0;
  uint64_t LocalBytes = 0;
  uint32_t LargestBlock = 0;
  uint64_t Launches = 0;
  uint64_t Refused = 0;
  Peaks Largest;
  std::vector<Configuration> Configurations;
  /// Registers may leave out a callee that another file defines.
  bool IsPartial = false;
  /// Set for a kernel that was read from a file.
  std::string StoredName;
  /// For each size, the user's line that gave it its peak, if that is known.
  std::array<Place, peak::Count> PeakPlaces;

  /// The demangled symbol.
  std::string name() const;
};

class Profile {
public:
  /// Programs may use one symbol for different kernels, so the resources are
  /// part of a kernel's identity.
  using Key = std::tuple<std::string, unsigned, uint32_t, uint64_t>;

  void add(const KernelProfile &K);
  /// Counts launches of a kernel, whose own launch figures are ignored.
  void addLaunch(KernelProfile K, const Launch &L, bool Refused,
                 const Place &Where = {}, uint64_t Count = 1);
  const std::map<Key, KernelProfile> &kernels() const { return Kernels; }

  std::string toJSON() const;
  /// Adds the kernels in \p Text, which came from \p Path.
  [[nodiscard]] Failure parse(std::string_view Text, const std::string &Path);
  [[nodiscard]] Failure read(const std::string &Path);
  /// Adds these kernels to those that the file already holds.
  [[nodiscard]] Failure mergeInto(const std::string &Path) const;

private:
  std::map<Key, KernelProfile> Kernels;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_FORMATS_PROFILE_H
