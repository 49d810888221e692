//===- Headroom.h - What breaks first as a problem grows --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_REPORT_HEADROOM_H
#define LAUNCHCHECK_TOOLS_REPORT_HEADROOM_H

#include "launchcheck/Formats/Profile.h"

namespace launchcheck {

/// A size that one line gives one kernel, and that may grow with the program's
/// input.
struct Headroom {
  /// One of the sizes in namespace peak.
  int Size;
  uint64_t Least, Largest, Limit;
  Place Where;

  double factor() const { return double(Limit) / Largest; }
  /// If not, it is a grid's axis, which tends to follow the input all the same.
  bool isUrgent() const { return Least != Largest || Largest > Limit; }
  /// The order of the report.
  bool operator<(const Headroom &Other) const {
    return std::pair(!isUrgent(), factor()) <
           std::pair(!Other.isUrgent(), Other.factor());
  }
};

/// In the order of the report.
std::vector<Headroom> headroomOf(const KernelProfile &K);

/// Two tables of up to \p MostRows: the sizes that varied or were refused, and
/// the grid's others. Empty if there was no launch.
std::string formatHeadroom(const Profile &Kernels, size_t MostRows,
                           bool AsMarkdown);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_REPORT_HEADROOM_H
