//===- WideLoads.h - Loads of constants that are not aligned --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Constant memory serves a vector, or 64 bits, from any multiple of four bytes.
// A twin reads its constants as global memory, which would fault there.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_PTX_WIDELOADS_H
#define LAUNCHCHECK_LIB_PTX_WIDELOADS_H

#include "Function.h"

namespace launchcheck::ptx {

/// Whether it loads numbers of up to 64 bits, from a name plus an offset.
bool isPlainLoad(const Statement &S);

/// A load as a twin has it.
struct WideLoad {
  const Statement &Original;
  /// The guard, and a space after it.
  std::string Guard;
  std::string Mnemonic;
  /// What the twin's address starts from.
  std::string Base;

  /// The alignment that global memory asks of it, or 0 if constant memory asks
  /// the same.
  static unsigned alignmentOf(const Statement &S);

  /// Gives \p Whole where the address is aligned, and else loads in parts.
  std::string write(std::string_view Whole) const;
};

} // namespace launchcheck::ptx

#endif // LAUNCHCHECK_LIB_PTX_WIDELOADS_H
