//===- CodeScanning.h - SARIF for the repository at hand ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_REPORT_CODESCANNING_H
#define LAUNCHCHECK_TOOLS_REPORT_CODESCANNING_H

#include "launchcheck/Formats/Results.h"

namespace launchcheck {

/// Reads a rule's page from the installation.
[[nodiscard]] Failure readRulePage(Rule R, std::string &Page);

/// SARIF with each rule's page, and with paths from the repository's root.
std::string toCodeScanning(Results R);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_REPORT_CODESCANNING_H
