//===- Module.h - What one file of PTX declares ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A module can hold thousands of kernels, so reading it only finds where each
// symbol is. Function.h parses those that a twin needs.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_PTX_MODULE_H
#define LAUNCHCHECK_LIB_PTX_MODULE_H

#include "launchcheck/Ptx/Image.h"
#include <unordered_map>

namespace launchcheck::ptx {

struct Module;

struct Symbol {
  enum Kinds : uint8_t { Kernel, Function, Variable };
  enum Linkages : uint8_t { Internal, Visible, Weak };
  Kinds Kind = Variable;
  Linkages Linkage = Internal;
  bool IsDefined = false;
  /// It stands for a texture, a surface or a sampler.
  bool IsReference = false;
  std::string_view Name;
  /// A variable's state space, such as ".shared".
  std::string_view Space;
  /// All that declares or defines it, less its linkage.
  std::string_view Text;
  const Module *Owner = nullptr;
};

/// It cannot move, since its symbols point into it.
struct Module {
  Module() = default;
  Module(const Module &) = delete;

  /// Fills in the members after \c From.
  [[nodiscard]] Failure parse();

  /// Unset if its producer is known to use the limits of the indices for
  /// nothing but what Wraps.h checks. Others narrow or fold indices, and the
  /// PTX shows no trace of it.
  Failure whyLimitsMatter() const;

  Source From;
  /// For example 90 for PTX 9.0.
  unsigned Version = 0;
  /// For example "sm_90a".
  std::string_view Architecture;
  std::vector<std::string_view> Pragmas;
  std::unordered_map<std::string_view, Symbol> Symbols;
  /// Whether a parameter is marked as a pointer, which only a newer LLVM does.
  bool MarksPointers = false;
};

/// The value of the digits that \p Text starts with, or 0.
uint32_t leadingNumber(std::string_view Text);

} // namespace launchcheck::ptx

#endif // LAUNCHCHECK_LIB_PTX_MODULE_H
