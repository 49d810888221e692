//===- Tables.cpp - Kernels and limits as text ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Tables.h"
#include "launchcheck/Rules/Check.h"
#include "launchcheck/Rules/KernelNames.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <cmath>
#include <iomanip>

using namespace launchcheck;

using Row = std::vector<std::string>;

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

/// The row, and how near the kernel came to its nearest limit.
static std::pair<double, Row> describeKernel(const KernelProfile &K) {
  Device D = architecture(K.Capability);
  const Peaks &Most = K.Largest;
  uint64_t Shared = K.StaticShared + Most.DynamicShared;
  const std::pair<const char *, double> Shares[] = {
      {"grid.x", double(Most.Grid[0]) / D.MaxGrid[0]},
      {"grid.y", double(Most.Grid[1]) / D.MaxGrid[1]},
      {"grid.z", double(Most.Grid[2]) / D.MaxGrid[2]},
      {"block.z", double(Most.Block[2]) / D.MaxBlock[2]},
      {"threads", double(Most.Threads) / std::max(K.LargestBlock, 1U)},
      {"shared", D.Known ? double(Shared) / D.MaxSharedPerBlock : 0}};
  const auto *Nearest = std::max_element(
      std::begin(Shares), std::end(Shares),
      [](const auto &A, const auto &B) { return A.second < B.second; });
  Row Cells{K.Launches ? concat(Nearest->first, ' ', percent(Nearest->second))
                       : "-"};
  for (const auto &[Name, Share] : Shares)
    Cells.push_back(percent(Share));
  Cells.insert(Cells.end(),
               {concat(K.Registers), concat(Shared), occupancy(K, D),
                concat(K.Launches), concat(K.Refused), D.Name,
                printable(kernelTitle(K.name()))});
  return {Nearest->second, Cells};
}

std::string launchcheck::formatKernelTable(const Profile &Kernels) {
  std::multimap<double, Row, std::greater<>> Rows{
      {HUGE_VAL,
       {"nearest", "grid.x", "grid.y", "grid.z", "block.z", "threads", "shared",
        "registers", "bytes", "occupancy", "launches", "refused", "arch",
        "kernel"}}};
  for (const auto &[Key, K] : Kernels.kernels())
    Rows.insert(describeKernel(K));
  std::vector<size_t> Widths(Rows.begin()->second.size() - 1);
  for (const auto &[Share, Cells] : Rows)
    for (size_t I = 0; I < Widths.size(); ++I)
      Widths[I] = std::max(Widths[I], Cells[I].size());
  std::string Text;
  for (const auto &[Share, Cells] : Rows) {
    for (size_t I = 0; I < Widths.size(); ++I)
      Text += concat(std::setw(Widths[I]), Cells[I], "  ");
    Text += Cells.back() + '\n';
  }
  return Text;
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
  Add("shared bytes for a block", D.DefaultSharedPerBlock);
  if (D.Known) {
    Add("shared bytes with an opt-in", D.MaxSharedPerBlock);
    Add("clusters", D.supportsClusters() ? "yes" : "no");
  }
  return Text;
}
