//===- Profilers.h - Leaving CUPTI to a profiler ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERCEPT_PYTHON_PROFILERS_H
#define LAUNCHCHECK_RUNTIME_INTERCEPT_PYTHON_PROFILERS_H

namespace launchcheck {

/// Has the files that are now loaded call \p Yield before they subscribe to
/// CUPTI. PyTorch's profiler would else record no kernel.
void expectProfilers(void (*Yield)());

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_INTERCEPT_PYTHON_PROFILERS_H
