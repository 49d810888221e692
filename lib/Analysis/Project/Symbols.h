//===- Symbols.h - The names that files share -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_PROJECT_SYMBOLS_H
#define LAUNCHCHECK_LIB_ANALYSIS_PROJECT_SYMBOLS_H

#include "clang/AST/Mangle.h"

namespace launchcheck {

/// Gives symbols as Summary.h describes them.
class Symbols {
public:
  explicit Symbols(clang::ASTContext &AST) : Mangler(AST) {}

  /// Of a function or a variable.
  const std::string &of(const clang::NamedDecl *D);

  /// All that were asked for.
  const auto &known() const { return Known; }

private:
  clang::ASTNameGenerator Mangler;
  std::map<const clang::NamedDecl *, std::string> Known;
};

/// The step of a path that leads to a parameter, a field or a base class.
std::string stepTo(const clang::NamedDecl *Part);
inline constexpr const char *StepToThis = "this/";

/// Whether the project, and not a library, would define it.
bool belongsToProject(const clang::NamedDecl *D);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_PROJECT_SYMBOLS_H
