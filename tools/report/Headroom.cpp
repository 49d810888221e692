//===- Headroom.cpp - What breaks first as a problem grows ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Headroom.h"
#include "Output.h"
#include "Table.h"
#include "launchcheck/Rules/Device.h"
#include "launchcheck/Rules/Frameworks.h"
#include "launchcheck/Rules/KernelNames.h"
#include "launchcheck/Rules/Text.h"
#include <cmath>
#include <filesystem>
#include <iomanip>
#include <map>
#include <set>

using namespace launchcheck;

/// Whether it is an offset into a library, with no code of the user's behind
/// it. That is so on a library's own thread, such as that of JAX's autotuner.
static bool isInLibrary(const Place &Where) {
  if (Where.Line || Where.File.empty())
    return false;
  // Asking the file system is slow, and a file's offsets share one answer.
  static std::map<std::string, bool> Known;
  auto [It, IsNew] =
      Known.try_emplace(Where.File.substr(0, Where.File.rfind("+0x")));
  if (IsNew)
    It->second = Frameworks().hold(Where.File);
  return It->second;
}

/// These libraries fit the block and its shared memory to the device, and cap
/// an axis that they loop over.
static bool fitsItself(const KernelProfile &K, const Place &Where) {
  std::string Title = kernelTitle(K.name());
  // torch.compile writes the last four.
  for (const char *Library :
       {"at::", "cub::", "cudnn::", "thrust::", "cupy_", "triton_per_",
        "triton_poi_", "triton_red_", "triton_tem_"})
    if (startsWith(Title, Library))
      return true;
  return isInLibrary(Where);
}

/// The higher limit holds only once a launch has shown that there is an opt-in.
static uint64_t sharedLimit(const KernelProfile &K, const Device &D) {
  auto IsAboveDefault = [&](uint64_t Dynamic) {
    return K.StaticShared + Dynamic > D.DefaultSharedPerBlock;
  };
  bool OptsIn = (!K.Refused && IsAboveDefault(K.Largest.DynamicShared)) ||
                std::any_of(K.Configurations.begin(), K.Configurations.end(),
                            [&](const Configuration &C) {
                              return C.Launches > C.Refused &&
                                     IsAboveDefault(C.Shape.DynamicShared);
                            });
  if (OptsIn && !D.Known)
    return 0;
  uint64_t Whole = OptsIn ? D.MaxSharedPerBlock : D.DefaultSharedPerBlock;
  return Whole - std::min(K.StaticShared, Whole);
}

/// The first is that of the largest launch, and has those with no line too.
static std::vector<Headroom> rangesByLine(const KernelProfile &K, int Size,
                                          uint64_t Limit) {
  uint64_t Peak = K.Largest.sizes()[Size];
  std::vector<Headroom> Lines{{Size, Peak, Peak, Limit, K.PeakPlaces[Size]}};
  for (const Configuration &C : K.Configurations) {
    uint64_t Value = Peaks::of(C.Shape).sizes()[Size];
    auto Line =
        std::find_if(Lines.begin(), Lines.end(), [&](const Headroom &H) {
          return !C.Where.Line || !H.Where.Line ||
                 (H.Where.Line == C.Where.Line && H.Where.File == C.Where.File);
        });
    if (Line == Lines.end()) {
      Lines.push_back({Size, Value, Value, Limit, C.Where});
    } else {
      Line->Least = std::min(Line->Least, Value);
      Line->Largest = std::max(Line->Largest, Value);
    }
  }
  return Lines;
}

std::vector<Headroom> launchcheck::headroomOf(const KernelProfile &K) {
  Device D = architecture(K.Capability);
  const uint64_t Limits[peak::Count] = {D.MaxGrid[0],   D.MaxGrid[1],
                                        D.MaxGrid[2],   D.MaxBlock[2],
                                        K.LargestBlock, sharedLimit(K, D)};
  std::vector<Headroom> All;
  for (int Size = 0; Size < peak::Count; ++Size)
    for (const Headroom &H : rangesByLine(K, Size, Limits[Size])) {
      bool IsOpenAxis = Size <= peak::GridZ && H.Largest != H.Limit;
      if (H.Limit && H.Largest > 1 &&
          (H.Largest > H.Limit || IsOpenAxis ||
           (H.isUrgent() && !fitsItself(K, H.Where))))
        All.push_back(H);
    }
  std::sort(All.begin(), All.end());
  return All;
}

/// Rounds down, so that it never promises too much.
static std::string formatFactor(const Headroom &H) {
  int Decimals = H.factor() < 10 ? 2 : 0;
  double Scale = std::pow(10, Decimals);
  return concat(std::fixed, std::setprecision(Decimals),
                std::floor(H.Limit * Scale / H.Largest) / Scale, 'x');
}

static std::string formatPart(const char *Title, std::vector<Row> Rows,
                              size_t MostRows, bool AsMarkdown) {
  if (Rows.empty())
    return "";
  size_t Omitted = Rows.size() - std::min(Rows.size(), MostRows);
  Rows.resize(Rows.size() - Omitted);
  Rows.insert(Rows.begin(),
              {"left", "size", "least", "largest", "limit", "place", "kernel"});
  Table Whole{std::move(Rows), /*FirstWords=*/5};
  std::string More = Omitted ? concat("and ", Omitted, " more\n") : "";
  if (AsMarkdown)
    return concat("### ", Title, "\n\n", Whole.toMarkdown(), '\n', More,
                  Omitted ? "\n" : "");
  return concat(Title, ":\n", Whole.toText(), More, '\n');
}

std::string launchcheck::formatHeadroom(const Profile &Kernels, size_t MostRows,
                                        bool AsMarkdown) {
  std::multimap<Headroom, const KernelProfile *> Ranked;
  bool HasLaunch = false;
  for (const auto &[Key, K] : Kernels.kernels()) {
    HasLaunch |= K.Launches;
    for (const Headroom &H : headroomOf(K))
      Ranked.emplace(H, &K);
  }
  std::vector<Row> Urgent, Others;
  // The variants of a kernel look alike, so the nearest stands for them all.
  std::set<std::tuple<int, std::string, std::string>> Shown;
  for (const auto &[H, K] : Ranked) {
    Place Where = H.Where;
    if (isInLibrary(Where))
      Where.File = std::filesystem::path(Where.File).filename();
    shortenPath(Where.File);
    std::string Line = Where.File.empty() ? "-" : formatPlace(Where);
    std::string Title = kernelTitle(K->name());
    if (Shown.emplace(H.Size, Line, Title).second)
      (H.isUrgent() ? Urgent : Others)
          .push_back({formatFactor(H), peak::Names[H.Size], concat(H.Least),
                      concat(H.Largest), concat(H.Limit), Line, Title});
  }
  if (HasLaunch && Urgent.empty() && Others.empty())
    return "No size was seen that may grow with the input.\n\n";
  return formatPart("Headroom of the sizes that varied or were refused",
                    std::move(Urgent), MostRows, AsMarkdown) +
         formatPart("Headroom of the grid sizes that had one value",
                    std::move(Others), MostRows, AsMarkdown);
}
