//===- Interface.h - What instrumented code calls -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The contract between the host pass and the runtime. A change to it, or to
// Rules/TwinShape.h, needs a new version. The runtime refuses any but its own.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERFACE_H
#define LAUNCHCHECK_RUNTIME_INTERFACE_H

#include <cstdint>

namespace launchcheck::abi {

inline constexpr uint32_t Version = 4;

/// One for each instrumented file.
struct Module {
  uint32_t Version;
  uint32_t BuiltForRepair;
  /// Zero until the runtime gives this load of the file a unique number.
  uint64_t Id;
  /// The file's own CUDA runtime, of which a process can hold several. They
  /// are null if the file launches through the driver only.
  void *GetFuncBySymbol;
  void *FuncSetAttribute;
  void *PeekAtLastError;
  void *GetKernel;
  void *RuntimeGetVersion;
};

enum SiteFlags : uint32_t {
  /// The null stream is the calling thread's own.
  PerThreadStream = 1,
  /// The call is to the driver API, whose handles and errors differ.
  DriverApi = 2,
  Cooperative = 4,
};

/// One for each launch in the source.
struct Site {
  Module *Owner;
  /// Null if the place is not known, as in a stub that any file may call.
  const char *File;
  /// Kept here since the source may not be there at run time.
  const char *SourceLine;
  uint32_t Line;
  uint32_t Column;
  uint32_t Flags;
  /// The kernel's __launch_bounds__ as the host compilation saw it, or 0.
  uint32_t LaunchBound;
};

} // namespace launchcheck::abi

#endif // LAUNCHCHECK_RUNTIME_INTERFACE_H
