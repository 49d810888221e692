//===- Frameworks.h - Code that launches for its users --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RULES_FRAMEWORKS_H
#define LAUNCHCHECK_RULES_FRAMEWORKS_H

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace launchcheck {

/// A finding in a framework goes on the user's call into it.
class Frameworks {
public:
  /// Returns a message if there is no such folder.
  [[nodiscard]] std::optional<std::string> addFolder(std::string_view Folder);

  /// Whether the file is below an added folder, or is part of a Python package
  /// or of a framework that we know. It asks the file system, so keep the
  /// answer.
  bool hold(std::string_view File) const;

  /// Whether the path, as it is written, is that of a framework that we know.
  static bool isKnown(std::string_view File);

  const std::vector<std::string> &folders() const { return Folders; }

private:
  /// Each is canonical, and ends in a slash.
  std::vector<std::string> Folders;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_RULES_FRAMEWORKS_H
