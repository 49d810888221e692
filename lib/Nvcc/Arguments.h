//===- Arguments.h - How nvcc reads its arguments -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_NVCC_ARGUMENTS_H
#define LAUNCHCHECK_LIB_NVCC_ARGUMENTS_H

#include "launchcheck/Formats/File.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace launchcheck {

/// Takes an option and its value off the front. nvcc accepts "-name value",
/// "-name=value", and after a single letter also "-Xvalue".
bool take(llvm::ArrayRef<std::string> &Arguments,
          std::initializer_list<llvm::StringRef> Names, llvm::StringRef &Value);

/// Splits at the commas that are not quoted, escaped or within brackets.
std::vector<std::string> splitValues(llvm::StringRef List);

/// Splits as a shell does.
void appendWords(llvm::StringRef Text, std::vector<std::string> &Out);

/// Splits the value of NVCC_APPEND_FLAGS. Unlike a shell, nvcc keeps quotes.
std::vector<std::string> splitVariable(llvm::StringRef Text);

/// Replaces each options file and response file by its contents.
[[nodiscard]] Failure expandFiles(std::vector<std::string> &Arguments,
                                  const std::string &Directory, bool IsNvcc,
                                  unsigned &FilesRead, unsigned Depth = 0);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_NVCC_ARGUMENTS_H
