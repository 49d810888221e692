//===- Object.h - A library's object in memory ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_MODELS_OBJECT_H
#define LAUNCHCHECK_LIB_ANALYSIS_MODELS_OBJECT_H

#include "Engine/Environment.h"

namespace launchcheck {

/// A part that it lacks has no type, and is unknown.
class Object {
public:
  Object(Environment &Env, const Term *Address, clang::QualType Type)
      : Env(Env), Address(Address), Type(Type) {}

  clang::QualType type() const { return Type; }
  Object operator[](llvm::StringRef Field) const;
  /// That field, or \p Otherwise if it has none of that name.
  Object either(llvm::StringRef Field, llvm::StringRef Otherwise) const;
  /// An element of an array, or of a class that only wraps one.
  Object element(uint64_t Position) const;
  /// The number of such elements, or 0.
  uint64_t length() const;
  /// An element of the array that it points to.
  Object pointee(uint64_t Position) const;
  const Term *read(TermType As) const;

private:
  Object unwrapped() const;

  Environment &Env;
  const Term *Address;
  clang::QualType Type;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_MODELS_OBJECT_H
