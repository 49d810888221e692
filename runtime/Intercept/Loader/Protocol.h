//===- Protocol.h - Between the auditor and the runtime -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// launchcheck-run names the auditor in LD_AUDIT. The dynamic loader keeps it in
// a namespace of its own, and shows it each symbol that it binds. The runtime
// is loaded into the program's namespace when the program first calls CUDA, so
// that other processes, and the program's choice of libstdc++, are left alone.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_PROTOCOL_H
#define LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_PROTOCOL_H

#include "Report/Environment.h"
#include <cstring>

namespace launchcheck::loader {

inline constexpr const char *HookSymbol = "__launchcheck_hook";

/// Returns what to call in place of \p Real, which is \p Real itself if the
/// function is of no interest.
using HookFunction = void *(const char *Name, void *Real,
                            environment::Reader *AtStart);

/// Whether the runtime is to be asked about a function of CUDA's. None of these
/// takes a floating-point argument.
inline bool mayBeHooked(const char *Name) {
  constexpr const char *Prefixes[] = {"cuFuncGetAttribute",
                                      "cuFuncSet",
                                      "cuGetExportTable",
                                      "cuGetProcAddress",
                                      "cuGraph",
                                      "cuInit",
                                      "cuKernel",
                                      "cuLaunch",
                                      "cuLibrary",
                                      "cuModule",
                                      "cuOccupancyMaxPotentialBlockSize",
                                      "cudaLaunch",
                                      "cuStreamBeginCapture",
                                      "cuStreamEndCapture",
                                      "cuptiSubscribe",
                                      "__cudaLaunch"};
  for (const char *Prefix : Prefixes)
    if (!std::strncmp(Name, Prefix, std::strlen(Prefix)))
      return true;
  return false;
}

} // namespace launchcheck::loader

#endif // LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_PROTOCOL_H
