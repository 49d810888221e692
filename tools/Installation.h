//===- Installation.h - Where the other parts are -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_INSTALLATION_H
#define LAUNCHCHECK_TOOLS_INSTALLATION_H

#include <filesystem>
#include <string>

namespace launchcheck {

/// \p Path within the installation that the running program belongs to.
inline std::string installed(const std::string &Path) {
  std::error_code Ignored;
  return std::filesystem::read_symlink("/proc/self/exe", Ignored)
             .parent_path()
             .parent_path() /
         Path;
}

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_INSTALLATION_H
