//===- MissingKeywords.h - Keywords that nvcc does without ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// nvcc parses a template when it is instantiated, and so needs no "template" or
// "typename" before a dependent name. Clang's errors show where they belong.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_MISSINGKEYWORDS_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_MISSINGKEYWORDS_H

#include "clang/Basic/SourceLocation.h"
#include "clang/Basic/TokenKinds.h"
#include "llvm/Support/FileSystem/UniqueID.h"
#include <optional>
#include <vector>

namespace clang {
class Diagnostic;
class LangOptions;
class Preprocessor;
} // namespace clang

namespace launchcheck {

class MissingKeywords {
public:
  /// Notes the keyword that would mend an error, if there is one.
  void learn(const clang::Diagnostic &Error,
             const clang::LangOptions &Language);
  size_t size() const { return After.size(); }

  /// Gives the parser those that are known, and leaves the text and so all
  /// places as they are. This must outlive the parse.
  void supply(clang::Preprocessor &PP) const;

  auto fields() { return std::tie(After); }

private:
  /// A token's file and offset, which hold from one parse to the next.
  using Place = std::pair<llvm::sys::fs::UniqueID, unsigned>;
  static std::optional<Place> placeOf(clang::SourceLocation Loc,
                                      const clang::SourceManager &SM);

  /// Sorted by the token that each follows.
  std::vector<std::pair<Place, clang::tok::TokenKind>> After;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_MISSINGKEYWORDS_H
