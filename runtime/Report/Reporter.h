//===- Reporter.h - Places a finding and reports it once ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_REPORTER_H
#define LAUNCHCHECK_RUNTIME_REPORT_REPORTER_H

#include "Driver/Request.h"
#include "launchcheck/Rules/Rule.h"
#include <functional>
#include <vector>

namespace launchcheck {

/// The message, then the notes. Only the first occurrence needs them.
using Describe = std::function<std::vector<std::string>()>;

/// Counts a finding at the launch's place, and prints it if it is new there.
/// \p Symbol may be empty. Returns false if the finding is suppressed.
bool report(const abi::Site *Site, const std::string &Symbol, Rule Id,
            bool Corrected, const Describe &Text);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_REPORTER_H
