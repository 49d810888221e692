//===- Outline.h - What a file includes, and what it then reads -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Files share the parse of a header by reading it before their first line. That
// must not change what they mean, as it would after a macro that configures a
// library. So each file is first preprocessed as it is, and its parse is kept
// only if it has met the same tokens. A library's may come earlier than they
// did. The user's must keep their order.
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
    /// It must then follow each header that was closed before it was opened.
    bool IsUsers = false;
    /// These count the changes from one file to another.
    size_t Opened = 0, Closed = 0;

    auto fields() {
      return std::tie(File, Tokens, Spelling, IsUsers, Opened, Closed);
    }
  };

  /// The headers that could as well come before the file, in order.
  std::vector<Header> Headers;
  /// The names and definitions of the user's macros that libraries read.
  using Macros = std::vector<std::pair<std::string, std::string>>;
  Macros Settings;
  uint64_t Digest = 0;
  /// Each library file that follows some of the user's tokens, with how many.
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
  struct Candidate {
    Outline::Header Header;
    size_t TokensBefore;
    /// It has been left, and reading it once more would add nothing.
    bool StandsAlone = false;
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
  void HasInclude(clang::SourceLocation, llvm::StringRef Name, bool,
                  clang::OptionalFileEntryRef,
                  clang::SrcMgr::CharacteristicKind) override {
    noteLookup(Name);
  }
  void MacroDefined(const clang::Token &Name,
                    const clang::MacroDirective *Directive) override;
  void MacroUndefined(const clang::Token &, const clang::MacroDefinition &,
                      const clang::MacroDirective *) override {
    if (Current == Owner::User)
      noteContent();
  }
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
  void noteLookup(llvm::StringRef Header);
  void enter(clang::FileID File);
  void leave(clang::FileID File);
  void add(const clang::Token &Next);
  void noteContent() { UnsharedDepth = std::min(UnsharedDepth, Depth); }
  bool isAtFileScope() const { return !Braces && IsBetweenDeclarations; }
  bool isGuarded(clang::FileID File) const;
  llvm::sys::fs::UniqueID idOf(clang::FileID File) const;
  uint64_t digest() const { return OfUserCode + InAnyOrder; }

  clang::Preprocessor &PP;
  const KnownLibraries &Libraries;
  const ArchDependence &Arch;
  llvm::DenseMap<clang::FileID, Owner> Owners;
  std::vector<clang::SourceLocation> UserTokens;
  size_t VaryingMacros = 0;
  std::vector<std::pair<clang::FileID, size_t>> Late;
  Owner Current = Owner::Us;
  uint64_t OfUserCode = 0, OfStatement = 0;
  /// The sum for the libraries' statements, and the user's files and lookups.
  uint64_t InAnyOrder = 0;
  size_t Tokens = 0, TokensAtChange = 0, Changes = 0;
  /// Of the files that are open.
  int Depth = 0;
  /// That of the outermost with content that no header in Movable holds.
  int UnsharedDepth = INT_MAX;
  const clang::IdentifierInfo *LastRead = nullptr;
  int Braces = 0;
  bool IsBetweenDeclarations = true;
  /// Once the user's code has given a header a context, all later ones stay.
  bool MayMove = true;
  llvm::MapVector<clang::FileID, Candidate> Movable;
  /// The others can be read twice with no guard.
  llvm::DenseSet<clang::FileID> WithOwnTokens;
  llvm::DenseMap<const clang::FileEntry *, std::string> Spellings;
  llvm::DenseSet<const clang::MacroInfo *> UnreadMacros;
  Outline::Macros Settings;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_OUTLINE_H
