//===- Device.cpp - Limits of devices and architectures -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// docs/limits.md gives the source of each figure.
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Rules/Device.h"
#include "launchcheck/Rules/Text.h"
#include <charconv>

using namespace launchcheck;

namespace {
struct ArchitectureRow {
  unsigned Capability;
  unsigned SharedPerBlockKiB;
  unsigned SharedPerMultiprocessorKiB;
  unsigned ThreadsPerMultiprocessor;
  unsigned RegistersPerBlock;
};
} // namespace

static constexpr ArchitectureRow Table[] = {
    {50, 48, 64, 2048, 65536},    {52, 48, 96, 2048, 65536},
    {53, 48, 64, 2048, 32768},    {60, 48, 64, 2048, 65536},
    {61, 48, 96, 2048, 65536},    {62, 48, 64, 2048, 32768},
    {70, 96, 96, 2048, 65536},    {72, 96, 96, 2048, 65536},
    {75, 64, 64, 1024, 65536},    {80, 163, 164, 2048, 65536},
    {86, 99, 100, 1536, 65536},   {87, 163, 164, 1536, 65536},
    {88, 99, 100, 1536, 65536},   {89, 99, 100, 1536, 65536},
    {90, 227, 228, 2048, 65536},  {100, 227, 228, 2048, 65536},
    {101, 227, 228, 1536, 65536}, {103, 227, 228, 2048, 65536},
    {110, 227, 228, 1536, 65536}, {120, 99, 100, 1536, 65536},
    {121, 99, 100, 1536, 65536}};

Device launchcheck::architecture(unsigned Capability) {
  Device D;
  D.Name = Capability ? concat("sm_", Capability) : "every architecture";
  D.Capability = Capability;
  for (const ArchitectureRow &Row : Table) {
    if (Row.Capability != Capability)
      continue;
    D.Known = true;
    D.MaxSharedPerBlock = Row.SharedPerBlockKiB * 1024;
    D.SharedPerMultiprocessor = Row.SharedPerMultiprocessorKiB * 1024;
    D.ThreadsPerMultiprocessor = Row.ThreadsPerMultiprocessor;
    D.RegistersPerBlock = Row.RegistersPerBlock;
    D.ReservedSharedPerBlock = Capability >= 80 ? 1024 : 0;
  }
  return D;
}

std::vector<Device> launchcheck::knownArchitectures() {
  std::vector<Device> Devices;
  for (const ArchitectureRow &Row : Table)
    Devices.push_back(architecture(Row.Capability));
  return Devices;
}

std::optional<Device> launchcheck::parseArchitecture(std::string_view Name) {
  for (std::string_view Prefix : {"sm_", "compute_"})
    if (startsWith(Name, Prefix))
      Name.remove_prefix(Prefix.size());
  // The suffixes add instructions, and change no limit.
  if (!Name.empty() && (Name.back() == 'a' || Name.back() == 'f'))
    Name.remove_suffix(1);
  unsigned Capability = 0;
  if (std::from_chars(Name.begin(), Name.end(), Capability).ptr != Name.end() ||
      Capability < 10)
    return std::nullopt;
  return architecture(Capability);
}

std::optional<std::string>
launchcheck::parseArchitectures(std::string_view List,
                                std::vector<Device> &Devices) {
  std::vector<std::string_view> Names = splitList(List, ',');
  if (Names.empty())
    return "no architecture is named";
  for (std::string_view Name : Names) {
    std::optional<Device> Parsed = parseArchitecture(Name);
    if (!Parsed)
      return concat("'", Name, "' is not an architecture such as sm_90");
    if (std::none_of(Devices.begin(), Devices.end(), [&](const Device &D) {
          return D.Capability == Parsed->Capability;
        }))
      Devices.push_back(*Parsed);
  }
  return std::nullopt;
}

std::string launchcheck::unknownArchitectureMessage(const Device &D) {
  return concat(
      "the limits of ", D.Name,
      " are not known; checking the limits common to all architectures");
}
