//===- Indices.h - The indices that a twin's PTX sees ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_PTX_INDICES_H
#define LAUNCHCHECK_LIB_PTX_INDICES_H

#include "Function.h"
#include "launchcheck/Twin/Prologue.h"

namespace launchcheck::ptx {

/// Every name that a twin adds has this in it.
inline constexpr std::string_view OwnPrefix = "__lctwin_";

/// Which index the token at \p At and the one after it name, if they name one.
std::optional<unsigned> indexReadAt(const Statement &S, size_t At);

/// The ordinary register that holds an index in a twin.
std::string indexRegister(unsigned Index);

/// The declaration of the twin's extra parameter.
std::string shapeParameter();

/// Declares and computes each indexRegister, and makes padding exit.
std::string writePrologue();

} // namespace launchcheck::ptx

#endif // LAUNCHCHECK_LIB_PTX_INDICES_H
