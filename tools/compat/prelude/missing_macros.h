//===- missing_macros.h - What Clang's prelude should define --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_COMPAT_PRELUDE_MISSING_MACROS_H
#define LAUNCHCHECK_TOOLS_COMPAT_PRELUDE_MISSING_MACROS_H

#include <features.h>

// CUDA 13.2 needs this, and the prelude of Clang 22.1.0 lacks it.
#ifndef _NV_RSQRT_SPECIFIER
#if __GLIBC_PREREQ(2, 42)
#define _NV_RSQRT_SPECIFIER noexcept(true)
#else
#define _NV_RSQRT_SPECIFIER
#endif
#endif

#endif // LAUNCHCHECK_TOOLS_COMPAT_PRELUDE_MISSING_MACROS_H
