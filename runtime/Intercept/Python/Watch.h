//===- Watch.h - Launches, as CUPTI shows them ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The loader's hooks must be there from the start of a process. CUPTI can join
// one that is running, but only looks on, and has one subscriber.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERCEPT_PYTHON_WATCH_H
#define LAUNCHCHECK_RUNTIME_INTERCEPT_PYTHON_WATCH_H

#include "launchcheck/Formats/File.h"

namespace launchcheck {

/// Explains each refusal from now on, and keeps any profile. It does not start
/// CUDA, so the program may still fork or choose its devices.
[[nodiscard]] Failure startWatch();
void stopWatch();

/// Has any profiler that is now loaded end the watch when it wants CUPTI.
void yieldToProfilers();

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_INTERCEPT_PYTHON_WATCH_H
