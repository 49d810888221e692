//===- LoadedFiles.h - The program and its libraries ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_DRIVER_LOADEDFILES_H
#define LAUNCHCHECK_RUNTIME_DRIVER_LOADEDFILES_H

#include <cstdint>
#include <dlfcn.h>
#include <optional>

namespace launchcheck {

struct LoadedFile {
  /// The loader's own string, which is empty for the program.
  const char *Path;
  /// What the loader added to the file's addresses.
  uintptr_t Bias;

  /// The path, or the program's name.
  const char *name() const;
  bool operator==(const LoadedFile &Other) const { return Bias == Other.Bias; }
};

/// Nothing for the heap, where the driver's own handles are. Unlike dladdr,
/// this does not wait for a thread that is running a library's constructor.
std::optional<LoadedFile> fileAt(const void *Address);

/// Whether a loaded file has this in its path. It does not wait either.
bool isLoaded(const char *PartOfPath);

/// Changes whenever a library is loaded or unloaded.
uint64_t loaderGeneration();

template <typename Function>
bool resolve(void *Library, const char *Name, Function &F) {
  F = reinterpret_cast<Function>(dlsym(Library, Name));
  return F;
}

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_DRIVER_LOADEDFILES_H
