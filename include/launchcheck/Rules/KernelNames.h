//===- KernelNames.h - What users call a framework's kernel ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RULES_KERNELNAMES_H
#define LAUNCHCHECK_RULES_KERNELNAMES_H

#include "launchcheck/Rules/Launch.h"
#include <string_view>
#include <vector>

namespace launchcheck {

/// For example "RAJA::forall<lambda in main>". Nothing unless the kernel is one
/// through which a framework runs other code. \p Demangled may be a symbol that
/// was too long to demangle.
std::optional<std::string> frameworkKernelName(std::string_view Demangled);

/// That name, or else the kernel's own, shortened.
std::string kernelTitle(std::string_view Demangled);

/// The tile from which a Kokkos loop made \p Block. Empty for any other kernel,
/// and where several tiles give that block.
std::vector<uint64_t> tileOfBlock(std::string_view Demangled,
                                  const Extent &Block);

/// Whether the symbol is in the namespace of a framework that we know.
bool isFrameworkSymbol(std::string_view Symbol);

} // namespace launchcheck

#endif // LAUNCHCHECK_RULES_KERNELNAMES_H
