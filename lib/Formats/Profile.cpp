//===- Profile.cpp - What is known of compiled kernels --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Formats/Profile.h"
#include "JSON.h"
#include "launchcheck/Rules/Device.h"
#include "launchcheck/Rules/Wording.h"

using namespace launchcheck;

static constexpr const char *Format = "launchcheck-profile";

static bool sameShape(const Launch &A, const Launch &B) {
  return std::tie(A.Grid, A.Block, A.DynamicShared, A.Cooperative, A.Cluster) ==
         std::tie(B.Grid, B.Block, B.DynamicShared, B.Cooperative, B.Cluster);
}

bool Peaks::raise(const Peaks &To) {
  auto Before = sizes();
  for (int Axis = 0; Axis < 3; ++Axis) {
    Grid[Axis] = std::max(Grid[Axis], To.Grid[Axis]);
    Block[Axis] = std::max(Block[Axis], To.Block[Axis]);
  }
  Threads = std::max(Threads, To.Threads);
  DynamicShared = std::max(DynamicShared, To.DynamicShared);
  return sizes() != Before;
}

std::string KernelProfile::name() const {
  return StoredName.empty() ? demangle(Symbol) : StoredName;
}

void Profile::add(const KernelProfile &K) {
  auto [It, IsNew] = Kernels.try_emplace(
      {K.Symbol, K.Capability, K.Registers, K.StaticShared}, K);
  if (IsNew)
    return;
  KernelProfile &Sum = It->second;
  Sum.IsPartial &= K.IsPartial;
  Sum.Launches += K.Launches;
  Sum.Refused += K.Refused;
  auto Old = Sum.Largest.sizes(), New = K.Largest.sizes();
  for (int I = 0; I < peak::Count; ++I)
    if (New[I] > Old[I] || (New[I] == Old[I] && Sum.PeakPlaces[I].File.empty()))
      Sum.PeakPlaces[I] = K.PeakPlaces[I];
  Sum.Largest.raise(K.Largest);
  for (const Configuration &C : K.Configurations) {
    auto Same =
        std::find_if(Sum.Configurations.begin(), Sum.Configurations.end(),
                     [&](const Configuration &Other) {
                       return sameShape(C.Shape, Other.Shape);
                     });
    if (Same != Sum.Configurations.end()) {
      Same->Launches += C.Launches;
      Same->Refused += C.Refused;
      if (Same->Where.File.empty())
        Same->Where = C.Where;
    } else if (Sum.Configurations.size() < KernelProfile::MaxConfigurations) {
      Sum.Configurations.push_back(C);
    }
  }
}

void Profile::addLaunch(KernelProfile K, const Launch &L, bool Refused,
                        const Place &Where, uint64_t Count) {
  K.Launches = Count;
  K.Refused = Refused ? Count : 0;
  K.Largest = Peaks::of(L);
  for (int I = 0; I < peak::Count; ++I)
    if (K.Largest.sizes()[I] > 1)
      K.PeakPlaces[I] = Where;
  K.Configurations = {{L, K.Launches, K.Refused, Where}};
  add(K);
}

static JSON write(const Configuration &C) {
  JSON Value = {{"grid", C.Shape.Grid},
                {"block", C.Shape.Block},
                {"dynamic_shared", C.Shape.DynamicShared},
                {"cooperative", C.Shape.Cooperative},
                {"launches", C.Launches},
                {"refused", C.Refused}};
  if (C.Shape.Cluster)
    Value["cluster"] = *C.Shape.Cluster;
  if (!C.Where.File.empty())
    Value["location"] = writePlace(C.Where);
  return Value;
}

static JSON write(const KernelProfile &K) {
  JSON Configurations = JSON::array();
  for (const Configuration &C : K.Configurations)
    Configurations.push_back(write(C));
  JSON Value = {{"symbol", K.Symbol},
                {"name", K.name()},
                {"arch", concat("sm_", K.Capability)},
                {"registers", K.Registers},
                {"static_shared", K.StaticShared},
                {"local", K.LocalBytes},
                {"largest_block", K.LargestBlock},
                {"launches", K.Launches},
                {"refused", K.Refused},
                {"peaks",
                 {{"grid", K.Largest.Grid},
                  {"block", K.Largest.Block},
                  {"threads", K.Largest.Threads},
                  {"dynamic_shared", K.Largest.DynamicShared}}},
                {"configurations", Configurations}};
  if (K.IsPartial)
    Value["partial"] = true;
  for (int I = 0; I < peak::Count; ++I)
    if (!K.PeakPlaces[I].File.empty())
      Value["peak_locations"][peak::Names[I]] = writePlace(K.PeakPlaces[I]);
  return Value;
}

std::string Profile::toJSON() const {
  JSON Document = newDocument(Format);
  JSON &List = Document["kernels"] = JSON::array();
  for (const auto &Entry : Kernels)
    List.push_back(write(Entry.second));
  return dump(Document, 1) + '\n';
}

static Extent readExtent(const ParsedJSON &Value) {
  return {readNumber(Value.at(0)), readNumber(Value.at(1)),
          readNumber(Value.at(2))};
}

/// A short symbol can take years to demangle, so the name that the file gives
/// is used. Older files have none for nvcc's internal kernels.
static std::string readName(const ParsedJSON &Value,
                            const std::string &Symbol) {
  std::string Name = Value.value("name", "");
  if (!Name.empty() && Name != Symbol)
    return Name;
  return isQuickToDemangle(Symbol) ? demangle(Symbol) : Symbol;
}

static KernelProfile readKernel(const ParsedJSON &Value) {
  std::string Arch = Value.at("arch");
  std::optional<Device> D = parseArchitecture(Arch);
  if (!D)
    throw std::runtime_error(concat("'", Arch, "' is not an architecture"));
  const ParsedJSON &Registers = Value.at("registers");
  if (!Registers.is_number_unsigned() || Registers > MaxRegistersPerThread)
    throw std::runtime_error(
        concat(dump(Registers, -1), " is not a register count"));
  auto Count = [](const ParsedJSON &Object, const char *Key) {
    return readNumber<uint64_t>(Object.at(Key));
  };
  const ParsedJSON &P = Value.at("peaks");
  KernelProfile K{Value.at("symbol"),
                  D->Capability,
                  Registers,
                  Count(Value, "static_shared"),
                  Count(Value, "local"),
                  readNumber(Value.at("largest_block")),
                  Count(Value, "launches"),
                  Count(Value, "refused"),
                  {readExtent(P.at("grid")), readExtent(P.at("block")),
                   Count(P, "threads"), Count(P, "dynamic_shared")}};
  K.IsPartial = Value.value("partial", false);
  K.StoredName = readName(Value, K.Symbol);
  if (auto Places = Value.find("peak_locations"); Places != Value.end())
    for (int I = 0; I < peak::Count; ++I)
      if (Places->contains(peak::Names[I]))
        K.PeakPlaces[I] = readPlace(Places->at(peak::Names[I]));
  for (const ParsedJSON &C : readList(Value, "configurations")) {
    Launch L{readExtent(C.at("grid")), readExtent(C.at("block")),
             Count(C, "dynamic_shared"), C.at("cooperative"), std::nullopt};
    if (C.contains("cluster"))
      L.Cluster = readExtent(C.at("cluster"));
    K.Configurations.push_back(
        {L, Count(C, "launches"), Count(C, "refused"),
         C.contains("location") ? readPlace(C.at("location")) : Place()});
  }
  if (K.Configurations.size() > KernelProfile::MaxConfigurations)
    throw std::runtime_error(concat("a kernel has more than ",
                                    KernelProfile::MaxConfigurations,
                                    " configurations"));
  return K;
}

Failure Profile::parse(std::string_view Text, const std::string &Path) {
  return parseDocument(Text, Format, Path, [&](const ParsedJSON &Document) {
    for (const ParsedJSON &Value : readList(Document, "kernels"))
      add(readKernel(Value));
  });
}

Failure Profile::read(const std::string &Path) {
  std::string Text;
  Failure F = readFile(Path, Text);
  return F ? F : parse(Text, Path);
}

Failure Profile::mergeInto(const std::string &Path) const {
  return updateFile(Path, [&](std::string &Text) -> Failure {
    Profile Sum = *this;
    if (Failure F = trim(Text).empty() ? Failure() : Sum.parse(Text, Path))
      return F;
    Text = Sum.toJSON();
    return std::nullopt;
  });
}
