//===- FixBuilder.h - The edits of one fix --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_FIXES_FIXBUILDER_H
#define LAUNCHCHECK_LIB_ANALYSIS_FIXES_FIXBUILDER_H

#include "Fixes/Syntax.h"
#include "Fixes/Tokens.h"
#include "Source/Index.h"
#include "launchcheck/Analysis/Fixes.h"
#include "llvm/ADT/StringSet.h"

namespace launchcheck {

/// What the fixes of one parse share.
struct FixContext {
  clang::ASTContext &AST;
  const ArchDependence &Arch;
  const Index &Calls;
  const std::string &MainFile;
  llvm::ArrayRef<Place> Errors;
  const clang::SourceManager &SM = AST.getSourceManager();
  UserTokens Text{SM, Calls.Users};
  Syntax Tree{};
  /// The variables that fixes have added to each function's own blocks.
  llvm::DenseMap<clang::SourceLocation, llvm::StringSet<>> Declared{};

  std::string pathOf(clang::FileID File) const;
  std::string pathOf(clang::SourceLocation Loc) const {
    return pathOf(SM.getFileID(SM.getExpansionLoc(Loc)));
  }
  /// All of its declaration, or of the function that it is a lambda in.
  Tokens tokensOf(const clang::FunctionDecl *F) const;
  /// Whether the file has these tokens in a row.
  bool says(clang::FileID File,
            std::initializer_list<llvm::StringRef> Phrase) const;
};

/// After a refusal every step does nothing, so a fix need not test each.
class FixBuilder {
public:
  explicit FixBuilder(FixContext &File) : File(File) {}

  /// Keeps the first reason, and returns false.
  bool refuse(const llvm::Twine &Why);
  bool isRefused() const { return !Refusal.empty(); }

  /// Where exactly these tokens are written: in a file, or in the definition of
  /// the macro that \p Beside is from.
  std::optional<Span> find(clang::SourceRange Range,
                           clang::SourceLocation Beside = {}) const;
  /// The same, but it refuses if there is no such place.
  Span span(clang::SourceRange Range, clang::SourceLocation Beside = {});
  Span span(const clang::Stmt *S) { return span(S->getSourceRange()); }

  llvm::StringRef text(Span Part) const;
  /// The text with the edits that were made in it, which are then undone.
  std::string take(Span Part);

  void replace(Span Part, const llvm::Twine &Text);
  /// Text for one place comes in the order of the calls.
  /// \{
  void insertBefore(Span Part, const llvm::Twine &Text) {
    replace({Part.File, Part.Begin, Part.Begin}, Text);
  }
  void insertAfter(Span Part, const llvm::Twine &Text) {
    replace({Part.File, Part.End, Part.End}, Text);
  }
  /// \}
  /// Indents each line that starts within \p Part, unless it is replaced.
  void indent(Span Part, llvm::StringRef More);

  /// These follow the file at the start of \p Part.
  /// \{
  llvm::StringRef indentationAt(Span Part) const;
  llvm::StringRef indentationStep(Span Part) const;
  llvm::StringRef lineEnd(Span Part) const;
  bool startsLine(Span Part) const;
  /// \}

  /// The two words, joined as \p Scope's own names are, and unlike any name
  /// that \p Scope or a macro has, or that is in \p Taken.
  std::string freshName(llvm::StringRef First, llvm::StringRef Second,
                        const clang::FunctionDecl *Scope,
                        const llvm::StringSet<> &Taken = {}) const;

  Proposal finish(const llvm::Twine &Description);

  FixContext &File;
  std::vector<ChangedName> Changed;
  /// The functions that it has read, beside those that it edits.
  llvm::DenseSet<const clang::FunctionDecl *> RestsOn;

private:
  struct Change {
    Span Part;
    std::string Text;
  };

  void refuseBrokenFunctions();

  /// Sorted by place.
  std::vector<Change> Changes;
  std::string Refusal;
};

/// For a message, as in "'name'".
std::string quoted(const clang::NamedDecl *D);

/// The function as it is written, which its instantiations share.
const clang::FunctionDecl *patternOf(const clang::FunctionDecl *F);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_FIXES_FIXBUILDER_H
