//===- KnownFunctions.h - Whose function a declaration is -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A name alone says nothing: users have their own "cuda_init", "forward" and
// "dim3". These also ask where it is declared.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_SOURCE_KNOWNFUNCTIONS_H
#define LAUNCHCHECK_LIB_ANALYSIS_SOURCE_KNOWNFUNCTIONS_H

#include "clang/AST/Decl.h"

namespace launchcheck {

/// Whether it comes from the CUDA Toolkit's headers, or from Clang's for CUDA.
bool isInToolkit(const clang::Decl *D);

/// The name of a function of CUDA's runtime or driver API, less any version or
/// stream suffix. Empty for any other function, and for null.
llvm::StringRef cudaName(const clang::FunctionDecl *F);

/// The same for the C and C++ standard libraries, and their builtins.
llvm::StringRef standardName(const clang::FunctionDecl *F);

/// The same for a class of the C++ standard library.
llvm::StringRef standardClassName(const clang::CXXRecordDecl *Class);

/// Whether it is an instance of a template, and no specialisation defines it.
bool isFromPrimaryTemplate(const clang::CXXRecordDecl *Class);

/// Whether it gives the program's input, as atoi and getenv do.
bool convertsInput(const clang::FunctionDecl *F);

/// Whether it gives the error of an earlier CUDA call. \p F may be null.
bool readsLastError(const clang::FunctionDecl *F);

bool isDim3(clang::QualType Type);

/// The enumerator of \p Type that has \p Value, or null.
const clang::EnumConstantDecl *findEnumerator(clang::QualType Type,
                                              std::optional<uint64_t> Value);
/// Its name, or empty.
llvm::StringRef enumeratorName(clang::QualType Type,
                               std::optional<uint64_t> Value);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_SOURCE_KNOWNFUNCTIONS_H
