//===- Footprints.h - The footprints of a file's kernels ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_KERNEL_FOOTPRINTS_H
#define LAUNCHCHECK_LIB_ANALYSIS_KERNEL_FOOTPRINTS_H

#include "Engine/Run.h"
#include "Kernel/Footprint.h"

namespace launchcheck {

/// Runs each kernel once, when it is first asked for.
class FootprintTable {
public:
  explicit FootprintTable(const FileContext &Host)
      : File{Host.AST, Host.Calls, Host.Arch, Host.Models} {}

  /// Null if the kernel is a library's, or could not be followed to its end.
  const Footprint *of(const clang::FunctionDecl *Kernel);

  /// If set, it gives those of the kernels that the file does not define.
  std::function<const Footprint *(const clang::FunctionDecl *)> Elsewhere;

private:
  FileContext File;
  std::map<const clang::FunctionDecl *, std::optional<Footprint>> Known;
  llvm::DenseMap<const clang::FunctionDecl *, unsigned> Instances;
};

/// The part of a launch's arguments that \p Wanted stands for, or null.
const Term *argumentFor(const Footprint::Slot &Wanted,
                        const clang::FunctionDecl *Kernel,
                        llvm::ArrayRef<const Term *> Arguments,
                        TermBuilder &Terms);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_KERNEL_FOOTPRINTS_H
