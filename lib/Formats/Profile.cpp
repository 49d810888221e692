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

static void raise(Peaks &P, const Peaks &To) {
  for (int Axis = 0; Axis < 3; ++Axis) {
    P.Grid[Axis] = std::max(P.Grid[Axis], To.Grid[Axis]);
    P.Block[Axis] = std::max(P.Block[Axis], To.Block[Axis]);
  }
  P.Threads = std::max(P.Threads, To.Threads);
  P.DynamicShared = std::max(P.DynamicShared, To.DynamicShared);
}

void Profile::add(const KernelProfile &K) {
  auto [It, IsNew] = Kernels.try_emplace(
      {K.Symbol, K.Capability, K.Registers, K.StaticShared}, K);
  if (IsNew)
    return;
  KernelProfile &Sum = It->second;
  Sum.Launches += K.Launches;
  Sum.Refused += K.Refused;
  raise(Sum.Largest, K.Largest);
  for (const Configuration &C : K.Configurations) {
    auto Same =
        std::find_if(Sum.Configurations.begin(), Sum.Configurations.end(),
                     [&](const Configuration &Other) {
                       return sameShape(C.Shape, Other.Shape);
                     });
    if (Same != Sum.Configurations.end()) {
      Same->Launches += C.Launches;
      Same->Refused += C.Refused;
    } else if (Sum.Configurations.size() < KernelProfile::MaxConfigurations) {
      Sum.Configurations.push_back(C);
    }
  }
}

void Profile::addLaunch(KernelProfile K, const Launch &L, bool Refused) {
  K.Launches = 1;
  K.Refused = Refused;
  K.Largest = {L.Grid, L.Block, volume(L.Block), L.DynamicShared};
  K.Configurations = {{L, 1, Refused}};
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
  return Value;
}

static JSON write(const KernelProfile &K) {
  JSON Configurations = JSON::array();
  for (const Configuration &C : K.Configurations)
    Configurations.push_back(write(C));
  return {{"symbol", K.Symbol},
          {"name", demangle(K.Symbol)},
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
}

std::string Profile::toJSON() const {
  JSON Document = newDocument(Format);
  JSON &List = Document["kernels"] = JSON::array();
  for (const auto &Entry : Kernels)
    List.push_back(write(Entry.second));
  return dump(Document, 1) + '\n';
}

static KernelProfile readKernel(const JSON &Value) {
  std::string Arch = Value.at("arch");
  std::optional<Device> D = parseArchitecture(Arch);
  if (!D)
    throw std::runtime_error(concat("'", Arch, "' is not an architecture"));
  const JSON &Registers = Value.at("registers");
  if (!Registers.is_number_unsigned() || Registers > MaxRegistersPerThread)
    throw std::runtime_error(
        concat(dump(Registers, -1), " is not a register count"));
  const JSON &P = Value.at("peaks");
  KernelProfile K{Value.at("symbol"),
                  D->Capability,
                  Registers,
                  Value.at("static_shared"),
                  Value.at("local"),
                  Value.at("largest_block"),
                  Value.at("launches"),
                  Value.at("refused"),
                  {P.at("grid").get<Extent>(), P.at("block").get<Extent>(),
                   P.at("threads"), P.at("dynamic_shared")},
                  {}};
  for (const JSON &C : Value.at("configurations")) {
    Launch L{C.at("grid").get<Extent>(), C.at("block").get<Extent>(),
             C.at("dynamic_shared"), C.at("cooperative"), std::nullopt};
    if (C.contains("cluster"))
      L.Cluster = C.at("cluster").get<Extent>();
    K.Configurations.push_back({L, C.at("launches"), C.at("refused")});
  }
  return K;
}

Failure Profile::parse(std::string_view Text, const std::string &Path) {
  return parseDocument(Text, Format, Path, [&](const JSON &Document) {
    for (const JSON &Value : Document.at("kernels"))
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
