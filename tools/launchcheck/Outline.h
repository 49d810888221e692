//===- Outline.h - What a file includes, and what it then reads -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Files share the parse of a library header by reading it before their first
// line. That must not change what they mean, as it would after a macro that
// configures the library. So each file is first preprocessed as it is, and its
// parse is kept only if it has met the same tokens.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_OUTLINE_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_OUTLINE_H

#include "KnownLibraries.h"
#include "launchcheck/Analysis/ArchDependence.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/MapVector.h"

namespace launchcheck {

struct Outline {
  struct Header {
    llvm::sys::fs::UniqueID File;
    /// With those of the headers that it is the first to include.
    size_t Tokens = 0;
    /// What follows #include to get it. Empty unless the user's code names it.
    std::string Spelling;

    auto fields() { return std::tie(File, Tokens, Spelling); }
  };

  /// The library headers that could as well come before the file, in order.
  std::vector<Header> Headers;
  /// The names and definitions of the user's macros that they read.
  using Macros = std::vector<std::pair<std::string, std::string>>;
  Macros Settings;
  uint64_t Digest = 0;
  /// Each library file that comes after some of the user's code, with the
  /// number of the user's #include that brings it in.
  std::vector<std::pair<llvm::sys::fs::UniqueID, size_t>> Late;

  auto fields() { return std::tie(Headers, Settings, Digest, Late); }
};

/// Watches the tokens that the parser gets from now on. It takes the
/// preprocessor's one token watcher.
class OutlineRecorder : public clang::PPCallbacks {
public:
  /// \p PP owns it.
  static OutlineRecorder &watch(clang::Preprocessor &PP,
                                const KnownLibraries &Libraries,
                                const ArchDependence &Arch);

  OutlineRecorder(clang::Preprocessor &PP, const KnownLibraries &Libraries,
                  const ArchDependence &Arch)
      : PP(PP), Libraries(Libraries), Arch(Arch) {}

  /// These are for the end of the file.
  /// \{
  Outline outline() const;
  /// Whether the parse has given the tree that the file has by itself.
  bool agreesWith(const Outline &Own, clang::ASTContext &AST) const;
  /// \}

private:
  enum class Owner { Us, User, Library };
  struct Span {
    size_t FirstToken, EndToken;
  };

  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind,
                        clang::FileID Previous, clang::SourceLocation) override;
  void InclusionDirective(clang::SourceLocation Hash, const clang::Token &,
                          llvm::StringRef Name, bool IsAngled,
                          clang::CharSourceRange,
                          clang::OptionalFileEntryRef File, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override;
  void MacroDefined(const clang::Token &,
                    const clang::MacroDirective *Directive) override;
  void MacroExpands(const clang::Token &Name, const clang::MacroDefinition &D,
                    clang::SourceRange, const clang::MacroArgs *) override {
    noteRead(Name, D);
  }
  void Defined(const clang::Token &Name, const clang::MacroDefinition &D,
               clang::SourceRange) override {
    noteRead(Name, D);
  }
  void Ifdef(clang::SourceLocation, const clang::Token &Name,
             const clang::MacroDefinition &D) override {
    noteRead(Name, D);
  }
  void Ifndef(clang::SourceLocation, const clang::Token &Name,
              const clang::MacroDefinition &D) override {
    noteRead(Name, D);
  }
  void noteRead(const clang::Token &Name, const clang::MacroDefinition &D);
  void add(const clang::Token &Next);
  /// Of the user's tokens, and of the libraries' statements in any order.
  uint64_t digest() const { return OfUserCode + OfLibraries; }

  clang::Preprocessor &PP;
  const KnownLibraries &Libraries;
  const ArchDependence &Arch;
  llvm::DenseMap<clang::FileID, Owner> Owners;
  /// The user's.
  std::vector<clang::SourceLocation> Includes;
  bool HasUserTokens = false;
  size_t VaryingMacros = 0;
  decltype(Outline::Late) Late;
  Owner Current = Owner::Us;
  uint64_t OfUserCode = 0, OfLibraries = 0, OfStatement = 0;
  size_t Tokens = 0, TokensAtChange = 0;
  int Braces = 0;
  bool IsBetweenDeclarations = true;
  /// Once the user's code has given a header a context, all later ones stay.
  bool MayMove = true;
  llvm::MapVector<clang::FileID, Span> Movable;
  /// The others can be read twice with no guard.
  llvm::DenseSet<clang::FileID> WithOwnTokens;
  llvm::DenseMap<const clang::FileEntry *, std::string> Spellings;
  llvm::DenseSet<const clang::MacroInfo *> UnreadMacros;
  Outline::Macros Settings;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_OUTLINE_H
