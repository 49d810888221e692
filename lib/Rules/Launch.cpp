//===- Launch.cpp - A concrete launch and kernel --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Rules/Launch.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;

void Permissions::apply(uint64_t Id, std::optional<uint64_t> Mode) {
  auto Replace = [&](Permission &Held) {
    constexpr Permission Modes[] = {Permission::OfKernel, Permission::Denied,
                                    Permission::Granted};
    Permission New = !Mode                      ? Permission::Granted
                     : *Mode < std::size(Modes) ? Modes[*Mode]
                                                : Permission::Unknown;
    // Which of two attributes counts is not documented.
    Held = Held == Permission::OfKernel ? New : std::max(Held, New);
  };
  constexpr unsigned Unassigned = 15;
  if (Id == SharedMemoryModeAttribute)
    Replace(SharedMemory);
  else if (Id == ClusterSizeModeAttribute)
    Replace(ClusterSize);
  else if (Id == Unassigned || Id > SharedMemoryModeAttribute)
    SharedMemory = ClusterSize = Permission::Unknown;
}

std::string launchcheck::operandName(Operand Part, int Axis) {
  if (Part == Operand::Shared)
    return "the dynamic shared size";
  const char *Name = "cluster";
  if (Part != Operand::Cluster)
    Name = Part == Operand::Grid ? "grid" : "block";
  return Axis < 0 ? concat("the ", Name) : concat(Name, '.', "xyz"[Axis]);
}

std::string launchcheck::formatExtent(const Extent &E) {
  return concat('(', E[0], ", ", E[1], ", ", E[2], ')');
}

std::string launchcheck::formatLaunch(const Launch &L) {
  std::string Text =
      concat("grid ", formatExtent(L.Grid), ", block ", formatExtent(L.Block));
  if (L.DynamicShared)
    Text += concat(", ", L.DynamicShared, " dynamic shared bytes");
  if (L.Cluster)
    Text += concat(", cluster ", formatExtent(*L.Cluster));
  if (L.Cooperative)
    Text += ", cooperative";
  return Text;
}
