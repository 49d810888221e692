//===- Launch.cpp - A concrete launch and kernel --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Rules/Launch.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;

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
