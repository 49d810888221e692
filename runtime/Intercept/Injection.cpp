//===- Injection.cpp - The entry point for launchcheck-run ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Intercept/Callbacks.h"

/// The driver calls this while it starts, in the library that the variable
/// CUDA_INJECTION64_PATH names.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  launchcheck::subscribe(/*Check=*/true);
  return 1;
}
