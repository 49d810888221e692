//===- Parse.h - One run of Clang's front end -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_PARSE_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_PARSE_H

#include "ErrorCollector.h"
#include "Outline.h"

namespace launchcheck {

/// A parse that has read Clang's prelude and perhaps some headers, and waits
/// for its file. Each copy that fork() makes can go on with another one.
class OpenParse {
public:
  /// Calls \p Use with one for the flags of \p J, unless those have errors.
  static void open(const Job &J, llvm::function_ref<void(OpenParse &)> Use);

  /// Reads these too, the libraries with the \p Settings defined for that
  /// while. Returns false if they have errors, and it is then spent.
  virtual bool include(llvm::ArrayRef<Outline::Header> Headers,
                       const Outline::Macros &Settings) = 0;
  /// Only preprocesses the file, which spends it. Nothing if it has errors.
  virtual std::optional<Outline> outline(const std::string &File) = 0;

protected:
  ~OpenParse() = default;
};

/// Where the parse of a file can start, if not at the beginning.
struct HeadStart {
  OpenParse *Parse = nullptr;
  const Outline *OfFile = nullptr;
};

/// The whole command of a parse.
std::vector<std::string> commandFor(const Job &J, const ParseOptions &Options);

using TreeUser = llvm::function_ref<void(
    clang::ASTContext &, const ArchDependence &, bool HasErrors)>;

/// Parses the file in the working directory, and gives the tree to \p Use even
/// after errors. \p Start must have been opened with the same options.
ParseErrors parseFile(const Job &J, ParseOptions &Options, HeadStart Start,
                      TreeUser Use);

using Identifiers = llvm::DenseSet<const clang::IdentifierInfo *>;

/// Only preprocesses it, which takes a tenth of the time. \p Use gets the
/// identifiers that the parser would meet, but in the machine's own headers.
ParseErrors preprocessFile(
    const Job &J,
    llvm::function_ref<void(const Identifiers &, const clang::SourceManager &)>
        Use);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_PARSE_H
