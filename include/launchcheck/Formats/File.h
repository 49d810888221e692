//===- File.h - Reading and writing whole files ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_FORMATS_FILE_H
#define LAUNCHCHECK_FORMATS_FILE_H

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace launchcheck {

/// Nothing on success, else a message that names the file and the cause.
using Failure = std::optional<std::string>;

/// Reads a text file, less any byte order mark. Refuses one above 1 GiB.
[[nodiscard]] Failure readFile(const std::string &Path, std::string &Text);

/// Refuses JSON that is nested more than 64 deep, before a parser recurses.
[[nodiscard]] Failure checkNesting(std::string_view Text);

/// Replaces the file whole, or leaves it as it was. One with several hard links
/// is rewritten in place, so that they stay one file.
[[nodiscard]] Failure replaceFile(const std::string &Path,
                                  std::string_view Text);

/// Makes an empty file, unless there is one.
[[nodiscard]] Failure createFile(const std::string &Path);

/// Appends a line under a lock that also holds on a shared file system.
[[nodiscard]] Failure appendLine(const std::string &Path, std::string Line);

/// Replaces the file by what \p Edit makes of its text, under the same lock.
[[nodiscard]] Failure
updateFile(const std::string &Path,
           const std::function<Failure(std::string &)> &Edit);

} // namespace launchcheck

#endif // LAUNCHCHECK_FORMATS_FILE_H
