//===- Parse.h - Parses or preprocesses one file --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_PARSE_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_PARSE_H

#include "ParseAction.h"

namespace launchcheck {

class OpenParse;
struct Outline;

/// Where the parse of a file can start, if not at the beginning.
struct HeadStart {
  OpenParse *Parse = nullptr;
  const Outline *OfFile = nullptr;
};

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
