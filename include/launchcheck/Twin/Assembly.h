//===- Assembly.h - What inline PTX means for a twin ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TWIN_ASSEMBLY_H
#define LAUNCHCHECK_TWIN_ASSEMBLY_H

#include "launchcheck/Twin/Meaning.h"

namespace launchcheck {

/// Each takes the text of inline assembly, with its operands as LLVM IR spells
/// them.
/// \{
Judgement judgeAssembly(std::string_view Text);
flow::Access accessOfAssembly(std::string_view Text);
/// Whether it declares a register or a fixed label outside braces.
bool declaresInFunction(std::string_view Text);
/// Whether \p Symbol is one of its words.
bool assemblyNames(std::string_view Text, std::string_view Symbol);
/// The special register, such as "%tid.x", if all that it does is to move that
/// to its first operand.
std::optional<std::string> registerMovedBy(std::string_view Text);
/// \}

} // namespace launchcheck

#endif // LAUNCHCHECK_TWIN_ASSEMBLY_H
