//===- DeferredBodies.h - Parses a library's bodies on use ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most of a parse goes into library functions that the file never uses. Their
// tokens are set aside, and Clang's parser for delayed templates reads those
// that are used by the end of the file.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_DEFERREDBODIES_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_DEFERREDBODIES_H

#include "KnownLibraries.h"
#include "clang/Sema/Sema.h"

namespace launchcheck {

class DeferredBodies {
public:
  DeferredBodies(clang::Sema &S, const KnownLibraries &Libraries)
      : S(S), Libraries(Libraries) {}

  /// The parser is at the body of \p D. Returns whether it should skip that.
  bool defer(clang::Decl *D);
  /// Call it after each declaration at file scope, and each instantiation.
  void noteDeclarations(clang::DeclGroupRef Group);
  /// For the end of the file, while the parser still lives.
  void parseUsed();

  /// Whether a body came to use a declaration or a pragma of the user's that
  /// follows it. It may then mean something else than in its place.
  bool usesLaterDeclaration() const;

  /// Whether an error at \p Loc may come of a body being parsed late.
  bool isParsingLate(clang::SourceLocation Loc) const {
    return S.LateTemplateParser && isInLibrary(Loc);
  }

private:
  class LaterUseFinder;

  bool isInLibrary(clang::SourceLocation Loc) const {
    return Loc.isValid() && Libraries.hold(Loc);
  }

  clang::Sema &S;
  const KnownLibraries &Libraries;
  std::vector<clang::FunctionDecl *> Deferred, Instantiated;
  size_t Marked = 0;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_DEFERREDBODIES_H
