//===- Listings.h - Kernels and limits as text ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_REPORT_LISTINGS_H
#define LAUNCHCHECK_TOOLS_REPORT_LISTINGS_H

#include "launchcheck/Formats/Profile.h"
#include "launchcheck/Rules/Device.h"

namespace launchcheck {

/// A row for each kernel, in the order of their headroom.
std::string formatKernelTable(const Profile &Kernels);

std::string formatLimits(const Device &D);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_REPORT_LISTINGS_H
