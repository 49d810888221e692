//===- Guess.h - Commands for files that have none ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_GUESS_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_GUESS_H

#include "Database.h"

namespace launchcheck {

/// Tells the user what was assumed.
void note(const std::string &Text);

/// Makes a command for each file in \p Paths, and each .cu file in a folder
/// there, which takes the folder's place. A header gets those of its project's
/// .cu files, which may include it.
/// \p Flags are nvcc's or Clang's, and may start with the compiler. \p Targets
/// apply if they name none.
[[nodiscard]] Failure guessCommands(std::vector<std::string> &Paths,
                                    llvm::ArrayRef<std::string> Flags,
                                    llvm::ArrayRef<Device> Targets,
                                    std::vector<OtherCommand> &Out);

/// The same for a header that is to be checked by itself.
OtherCommand guessCommand(const std::string &Header,
                          llvm::ArrayRef<std::string> Flags,
                          llvm::ArrayRef<Device> Targets);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_GUESS_H
