//===- NameParts.h - The scopes and arguments of a C++ name ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_RULES_NAMEPARTS_H
#define LAUNCHCHECK_LIB_RULES_NAMEPARTS_H

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace launchcheck {

struct Scope;
/// Outermost first. It refers to the text that it was split from.
using QualifiedName = std::vector<Scope>;

/// A namespace, class, function or lambda in a demangled name.
struct Scope {
  std::string_view Name;
  /// What is between its angle brackets.
  std::string_view Arguments;

  /// Those arguments that are no number, built-in type or pointer.
  std::vector<QualifiedName> classArguments() const;
  /// From 1. Nothing if it is no lambda.
  std::optional<unsigned> lambdaNumber() const;
};

QualifiedName splitName(std::string_view Demangled);

/// Calls \p Visit with each class among the template arguments, and descends
/// where it returns true.
void forEachArgument(const QualifiedName &Whole,
                     const std::function<bool(const QualifiedName &)> &Visit);

/// The names with which a qualified symbol and its first class argument
/// start, as in "a::run<a::Gemm<...>>". The demangler refuses a symbol of over
/// 1024 bytes, and the forms of newer compilers. Empty for any other text.
std::string outlineSymbol(std::string_view Symbol);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_RULES_NAMEPARTS_H
