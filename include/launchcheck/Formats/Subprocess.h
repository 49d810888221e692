//===- Subprocess.h - The output of another program -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_FORMATS_SUBPROCESS_H
#define LAUNCHCHECK_FORMATS_SUBPROCESS_H

#include <string>
#include <vector>

namespace launchcheck {

/// Empty if the program cannot be run, or stays silent for some seconds.
std::string outputOf(std::vector<std::string> Command,
                     char *const *Environment);

} // namespace launchcheck

#endif // LAUNCHCHECK_FORMATS_SUBPROCESS_H
