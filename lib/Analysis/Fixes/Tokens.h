//===- Tokens.h - The user's files, before preprocessing ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_FIXES_TOKENS_H
#define LAUNCHCHECK_LIB_ANALYSIS_FIXES_TOKENS_H

#include "Source/UserCode.h"
#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/StringMap.h"
#include <map>

namespace launchcheck {

/// A token that is not preprocessed. A keyword is a raw identifier too.
struct RawToken {
  llvm::StringRef Text;
  unsigned Offset;
  clang::tok::TokenKind Kind;
  bool StartsLine;

  unsigned end() const { return Offset + Text.size(); }
  bool isWord() const { return Kind == clang::tok::raw_identifier; }
  bool isOneOf(std::initializer_list<llvm::StringRef> Texts) const {
    return llvm::is_contained(Texts, Text);
  }
};
using Tokens = llvm::ArrayRef<RawToken>;

/// \p Text must end with a null. Empty tokens stand before the first and after
/// the last, so that each has neighbours to look at.
std::vector<RawToken> lexRaw(llvm::StringRef Text);

/// The token after the bracket that closes \p Open, or the empty last one.
const RawToken *skipBrackets(const RawToken *Open);

/// The body of the function whose name \p Name is, if it is being defined.
Tokens bodyAfter(const RawToken *Name);

bool declaresKernel(const RawToken *Name);

/// Whether it has these tokens in a row.
bool hasPhrase(Tokens All, std::initializer_list<llvm::StringRef> Phrase);

/// Whether the code has a preprocessor directive other than a pragma.
bool hasDirective(Tokens Code);

/// Bytes of a file.
struct Span {
  clang::FileID File;
  unsigned Begin = 0, End = 0;
};

/// It shows what the parse has skipped, such as the code for other targets.
class UserTokens {
public:
  UserTokens(const clang::SourceManager &SM, const UserCode &Users);

  /// Empty unless the file is the user's.
  Tokens in(Span Part) const;
  const std::vector<clang::FileID> &files() const { return Files; }
  Tokens of(clang::FileID File) const { return in({File, 0, UINT_MAX}); }

  /// Each has every definition of a name, under any condition. An operator goes
  /// by the name of the last class before it.
  /// \{
  llvm::StringMap<llvm::SmallVector<Tokens, 1>> Macros, Functions;
  /// \}

private:
  void findDefinitions(Tokens All);

  const clang::SourceManager &SM;
  std::vector<clang::FileID> Files;
  /// By the start of the text, which is one for all inclusions of a file.
  std::map<const char *, std::vector<RawToken>> ByText;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_FIXES_TOKENS_H
