//===- LoadedFiles.h - The program and its shared libraries ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_HOST_LOADEDFILES_H
#define LAUNCHCHECK_RUNTIME_HOST_LOADEDFILES_H

#include "Host/SlowPath.h"
#include <atomic>
#include <cstdint>
#include <dlfcn.h>
#include <functional>
#include <link.h>
#include <optional>
#include <string>
#include <vector>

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

/// Unlike dlsym and dladdr, these do not wait for a thread that is running a
/// library's constructor.
/// \{

/// Stops, and returns true, once \p Holds does.
bool anyLoadedFile(const std::function<bool(const dl_phdr_info &)> &Holds);
/// Nothing for the heap, where the driver's own handles are.
std::optional<LoadedFile> fileAt(const void *Address);
std::vector<std::string> loadedPaths(std::string_view Part);
/// Changes whenever a library is loaded or unloaded.
uint64_t loaderGeneration();
/// \}

/// The segment of that type that holds \p Address, or null.
const Elf64_Phdr *segmentAt(const dl_phdr_info &File, const void *Address,
                            unsigned Type = PT_LOAD);

/// A failure is not left for the program's dlerror to find.
template <typename Function>
bool resolve(void *Library, const char *Name, Function &F) {
  F = reinterpret_cast<Function>(dlsym(Library, Name));
  return F || !dlerror();
}

/// Remembers the first library's functions that \p Find gives. Until there are
/// some, it looks again whenever the loaded files have changed.
template <auto Find> auto findOnce() {
  static std::atomic<decltype(Find())> Found;
  static std::atomic<uint64_t> Searched;
  if (!Found && Searched != loaderGeneration())
    stepAside([] {
      uint64_t Generation = loaderGeneration();
      decltype(Find()) None = nullptr;
      if (auto New = Find(); !Found.compare_exchange_strong(None, New))
        delete New;
      Searched = Generation;
    });
  return Found.load();
}

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_HOST_LOADEDFILES_H
