//===- Shim.cpp - The libcuda.so.1 of launchcheck-run ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This file is a library of its own, which stands first on LD_LIBRARY_PATH. It
// defines the driver's functions that are hooked. For the others it depends on
// the real driver, through a link with another name.
//
//===----------------------------------------------------------------------===//

#include <cstdint>
#include <dlfcn.h>

extern "C" void *__launchcheck_hook(const char *Symbol) noexcept;

/// No hooked function has more arguments, or one that is no integer or pointer.
/// Passing on too many does no harm.
using Word = uintptr_t;
using Function = int(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
                     Word);

// Another library's constructor may call one before ours has run.
#define LOOKUP_HOOK(Name, Suffix, ...)                                         \
  static auto *Name##Suffix##Hook =                                            \
      reinterpret_cast<Function *>(__launchcheck_hook(#Name #Suffix));         \
  extern "C" __attribute__((visibility("default"))) int Name##Suffix(          \
      Word A, Word B, Word C, Word D, Word E, Word F, Word G, Word H, Word I,  \
      Word J, Word K) {                                                        \
    constexpr int NotSupported = 801;                                          \
    if (!Name##Suffix##Hook)                                                   \
      dlopen("libcuda.so.1", RTLD_LAZY);                                       \
    return Name##Suffix##Hook                                                  \
               ? Name##Suffix##Hook(A, B, C, D, E, F, G, H, I, J, K)           \
               : NotSupported;                                                 \
  }
#define START_HOOK LOOKUP_HOOK
#define LAUNCH_HOOK LOOKUP_HOOK
#define GRAPH_HOOK LOOKUP_HOOK
#define MODULE_HOOK LOOKUP_HOOK
#include "Intercept/Hooks/Hooks.def"
