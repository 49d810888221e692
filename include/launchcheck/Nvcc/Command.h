//===- Command.h - A compile command, as Clang's --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_NVCC_COMMAND_H
#define LAUNCHCHECK_NVCC_COMMAND_H

#include "launchcheck/Formats/File.h"
#include "launchcheck/Nvcc/Images.h"

namespace launchcheck {

enum class CompilerKind { Nvcc, Clang, Other };

/// What a command writes.
struct ObjectFile {
  /// As the command names it.
  std::string Path;
  /// The most registers that the command lets a thread have.
  uint32_t RegisterCap = MaxRegistersPerThread;
};

struct Command {
  CompilerKind Compiler = CompilerKind::Other;
  bool IsCuda = false, IsHip = false;
  /// Empty if the command does not say, as with -arch=native.
  std::vector<Image> Images;
  /// The devices for those images.
  std::vector<Device> Targets;
  /// The toolkit's folder, or empty.
  std::string CudaRoot;
  /// Says which toolkit that is, if the command's nvcc is not there.
  std::string StandIn;
  /// What Clang needs to parse the file's host side, less the file's name, the
  /// targets, and __NVCC__, with which not every file parses.
  std::vector<std::string> Flags;
  /// The project's own command, less any launcher and the files that it writes.
  std::vector<std::string> Own;
  ObjectFile Object;

  bool isNvccDialect() const {
    return Compiler == CompilerKind::Nvcc && IsCuda;
  }
};

/// Translates the command for \p File, which runs in \p Directory.
/// \p CompatFolder holds the headers that make Clang accept what nvcc does.
[[nodiscard]] Failure translateCommand(llvm::ArrayRef<std::string> Arguments,
                                       const std::string &Directory,
                                       const std::string &File,
                                       const std::string &CompatFolder,
                                       Command &Out);

} // namespace launchcheck

#endif // LAUNCHCHECK_NVCC_COMMAND_H
