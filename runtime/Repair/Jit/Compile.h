//===- Compile.h - Loading a twin with the driver's compiler --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPAIR_JIT_COMPILE_H
#define LAUNCHCHECK_RUNTIME_REPAIR_JIT_COMPILE_H

#include "Repair/Jit/Images.h"

namespace launchcheck {

/// Compiles \p Code, which is that of \p Kernel, into the current context. This
/// fills in the recipe's addresses.
Image::Twin compileTwin(const Facts &Kernel, const ptx::Kernel &Code,
                        ptx::TwinRecipe Recipe);

/// The options of a load as ptxas would spell them. Fails at one that a twin
/// cannot follow.
[[nodiscard]] Failure spellJitOptions(unsigned Count, const CUjit_option *Names,
                                      void *const *Values, std::string &Out);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPAIR_JIT_COMPILE_H
