//===- ExecutionSpaces.h - Redeclarations, as nvcc reads them -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_EXECUTIONSPACES_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_EXECUTIONSPACES_H

namespace clang {
class FunctionDecl;
class Preprocessor;
} // namespace clang

namespace launchcheck {

/// To nvcc, declarations that differ only in __host__ and __device__ are one
/// function, with the spaces of all. To Clang they are overloads, or an error.
/// This makes the parse by \p PP, which must not have begun, follow nvcc. That
/// parse ends with the error err_pragma_attribute_no_pop_eof.
///
/// nvcc also lets host code name a device function, as in decltype. With
/// \p LendsToHost, each counts as __host__ too.
void mergeExecutionSpaces(clang::Preprocessor &PP, bool LendsToHost);

/// Also if it counts as __host__ for that reason alone.
bool runsOnlyOnDevice(const clang::FunctionDecl *F);

/// Reads the text, since the body may be unparsed or have lost statements.
bool hasLaunchInBody(const clang::FunctionDecl *Function);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_EXECUTIONSPACES_H
