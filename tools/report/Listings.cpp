//===- Listings.cpp - Kernels and limits as text --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Listings.h"
#include "Headroom.h"
#include "Table.h"
#include "launchcheck/Rules/Check.h"
#include "launchcheck/Rules/KernelNames.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <cmath>
#include <iomanip>

using namespace launchcheck;

/// Rounds away from 100%, so that only a size at its limit shows as that.
static std::string percent(double Share) {
  return concat(std::fixed, std::setprecision(0),
                Share > 1 ? std::ceil(Share * 100) : std::floor(Share * 100),
                '%');
}

/// Of the configuration that ran most often.
static std::string occupancy(const KernelProfile &K, const Device &D) {
  auto Ran = [](const Configuration &C) { return C.Launches - C.Refused; };
  auto Usual =
      std::max_element(K.Configurations.begin(), K.Configurations.end(),
                       [&](const Configuration &A, const Configuration &B) {
                         return Ran(A) < Ran(B);
                       });
  if (!D.Known || Usual == K.Configurations.end() || !Ran(*Usual))
    return "-";
  std::optional<uint32_t> Blocks =
      residentBlocks(Usual->Shape, {K.Registers, K.StaticShared}, D);
  uint64_t Warps = (volume(Usual->Shape.Block) + WarpSize - 1) / WarpSize;
  return Blocks ? percent(double(*Blocks * Warps * WarpSize) /
                          D.ThreadsPerMultiprocessor)
                : "-";
}

static Row describeKernel(const KernelProfile &K, std::string Nearest) {
  Device D = architecture(K.Capability);
  const Peaks &Most = K.Largest;
  uint64_t Shared = K.StaticShared + Most.DynamicShared;
  return {std::move(Nearest),
          percent(double(Most.Grid[0]) / D.MaxGrid[0]),
          percent(double(Most.Grid[1]) / D.MaxGrid[1]),
          percent(double(Most.Grid[2]) / D.MaxGrid[2]),
          percent(double(Most.Block[2]) / D.MaxBlock[2]),
          percent(double(Most.Threads) / std::max(K.LargestBlock, 1U)),
          percent(D.Known ? double(Shared) / D.MaxSharedPerBlock : 0),
          concat(K.Registers),
          concat(Shared),
          occupancy(K, D),
          concat(K.Launches),
          concat(K.Refused),
          D.Name,
          kernelTitle(K.name())};
}

std::string launchcheck::formatKernelTable(const Profile &Kernels) {
  std::multimap<Headroom, Row> Ranked;
  std::vector<Row> Fixed;
  for (const auto &[Key, K] : Kernels.kernels()) {
    std::vector<Headroom> Sizes = headroomOf(K);
    if (Sizes.empty()) {
      Fixed.push_back(describeKernel(K, "-"));
      continue;
    }
    const Headroom &H = Sizes.front();
    Ranked.emplace(
        H, describeKernel(K, concat(peak::Names[H.Size], ' ',
                                    percent(double(H.Largest) / H.Limit))));
  }
  Table Whole{{{"nearest", "grid.x", "grid.y", "grid.z", "block.z", "threads",
                "shared", "registers", "bytes", "occupancy", "launches",
                "refused", "arch", "kernel"}},
              /*FirstWords=*/13};
  for (auto &[Nearest, Cells] : Ranked)
    Whole.Rows.push_back(std::move(Cells));
  Whole.Rows.insert(Whole.Rows.end(), Fixed.begin(), Fixed.end());
  return Whole.toText();
}

std::string launchcheck::formatLimits(const Device &D) {
  std::string Text = (D.Known ? D.Name : unknownArchitectureMessage(D)) + '\n';
  auto Add = [&](const char *Name, const auto &Value) {
    Text += concat("  ", std::left, std::setw(36), Name, Value, '\n');
  };
  Add("grid", formatExtent(D.MaxGrid));
  Add("block", formatExtent(D.MaxBlock));
  Add("threads in a block", D.MaxThreadsPerBlock);
  Add("registers for a block", D.RegistersPerBlock);
  Add("registers for a thread", MaxRegistersPerThread);
  Add("shared bytes with no opt-in", D.DefaultSharedPerBlock);
  constexpr const char *Unknown = "not known";
  Add("shared bytes with an opt-in",
      D.Known ? concat(D.MaxSharedPerBlock) : Unknown);
  Add("clusters", !D.Known ? Unknown : D.supportsClusters() ? "yes" : "no");
  return Text;
}
