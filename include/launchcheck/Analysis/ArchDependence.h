//===- ArchDependence.h - Code that varies by target ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One parse sees one expansion of __CUDA_ARCH__. This records where another
// parse of the same file could have seen something else.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_ANALYSIS_ARCHDEPENDENCE_H
#define LAUNCHCHECK_ANALYSIS_ARCHDEPENDENCE_H

#include "clang/Lex/Preprocessor.h"
#include <map>

namespace clang {
class Decl;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace launchcheck {

/// In increasing order.
enum class Varies { Never, BetweenHostAndDevice, BetweenTargets };

class ArchDependence {
public:
  /// Starts to watch \p PP, which must not yet have read the main file.
  static std::shared_ptr<ArchDependence> watch(clang::Preprocessor &PP);

  explicit ArchDependence(const clang::SourceManager &SM) : SM(SM) {}

  /// Whether the text in the range varies.
  Varies of(clang::SourceRange Range) const;
  /// The same for a function's attributes and signature.
  Varies ofHeader(const clang::Decl *Function) const;
  /// The same for code and for all that it names.
  /// \p Kernel is the one that it belongs to, if that is known.
  Varies ofValue(const clang::Stmt *S,
                 const clang::FunctionDecl *Kernel = nullptr) const;
  Varies ofValue(const clang::Decl *D) const;

  /// The same for a function's text, and for the constants and the user's types
  /// that it names. It overlooks a specialisation that only another target has,
  /// so no proof may rest on it.
  Varies ofWritten(const clang::FunctionDecl *Definition) const;

  /// Whether skipped code has this word, and so may overload it.
  Varies ofSkippedName(const clang::IdentifierInfo *Name) const {
    return SkippedNames.lookup(Name);
  }

  /// Whether skipped code may have words that were not read, in a macro or in a
  /// header.
  bool mayHaveSkippedOtherNames() const { return MayHaveSkippedOtherNames; }

  /// Grows each time that a macro is found to vary.
  size_t varyingMacros() const { return VaryingMacros; }

  /// The most that anything outside the system headers varies. Call it once the
  /// whole file has been read.
  Varies ofUserCode() const;

  /// A place where launches were skipped for the sake of __CUDA_ARCH__.
  clang::SourceLocation hiddenLaunch() const { return HiddenLaunch; }

  /// The one that is watched, or null.
  const clang::Preprocessor *preprocessor() const { return Watched; }

  /// Whether the user's __launch_bounds__ may have a third argument, which
  /// Clang keeps only in a parse for sm_90 or later.
  bool mayBoundClusters() const { return MayBoundClusters; }

private:
  class Watcher;
  struct Region {
    unsigned End;
    Varies Level;
  };

  /// Nothing watched a precompiled header being read, so its text has to tell.
  Varies ofPrecompiled(clang::FileID File) const;

  const clang::SourceManager &SM;
  const clang::Preprocessor *Watched = nullptr;
  /// For each precompiled file, whether it has the macro's name. The invalid
  /// file stands for all outside the system headers.
  mutable std::map<clang::FileID, bool> NamesMacro;
  llvm::DenseMap<const clang::IdentifierInfo *, Varies> SkippedNames;
  /// For each file, regions by their start. They do not overlap.
  llvm::DenseMap<clang::FileID, std::map<unsigned, Region>> Regions;
  clang::SourceLocation HiddenLaunch;
  size_t VaryingMacros = 0;
  bool MayBoundClusters = false, MayHaveSkippedOtherNames = false;
  mutable std::optional<Varies> UserCode;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_ANALYSIS_ARCHDEPENDENCE_H
