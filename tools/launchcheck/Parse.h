//===- Parse.h - One run of Clang's front end -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_PARSE_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_PARSE_H

#include "Database.h"
#include "MissingKeywords.h"
#include "launchcheck/Analysis/ArchDependence.h"
#include "launchcheck/Rules/Frameworks.h"
#include "clang/AST/ASTContext.h"

namespace launchcheck {

struct ParseOptions {
  /// It has no effect on the commands of other compilers.
  bool DefinesNvcc = true;
  /// Leaves out the bodies of functions that only the device runs.
  bool SkipsDeviceCode = false;
  /// Their bodies are parsed only if the file uses them.
  Frameworks Libraries;
  /// A parse sets it if that was no use.
  bool ParsesAll = false;
  /// If set, the device side is parsed, as it is compiled for this device.
  const Device *Side = nullptr;
  /// A parse of nvcc's language adds those that it needed.
  MissingKeywords Keywords;
};

struct ParseErrors {
  unsigned Count = 0;
  std::string First, Cure;
  std::vector<std::string> All;
  /// There was no syntax tree at all.
  bool AreFatal = true;
};

using TreeUser = llvm::function_ref<void(
    clang::ASTContext &, const ArchDependence &, bool HasErrors)>;

/// Parses the file in the working directory, and gives the tree to \p Use even
/// after errors.
ParseErrors parseFile(const Job &J, ParseOptions &Options, TreeUser Use);

using Identifiers = llvm::DenseSet<const clang::IdentifierInfo *>;

/// Only preprocesses it, which takes a tenth of the time. \p Use gets the
/// identifiers that the parser would meet, but in the machine's own headers.
ParseErrors preprocessFile(
    const Job &J,
    llvm::function_ref<void(const Identifiers &, const clang::SourceManager &)>
        Use);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_PARSE_H
