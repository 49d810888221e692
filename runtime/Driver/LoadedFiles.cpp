//===- LoadedFiles.cpp - The program and its libraries --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/LoadedFiles.h"
#include <cerrno>
#include <cstring>
#include <link.h>

using namespace launchcheck;

const char *LoadedFile::name() const {
  return *Path ? Path : program_invocation_name;
}

std::optional<LoadedFile> launchcheck::fileAt(const void *Address) {
#if __GLIBC_PREREQ(2, 35)
  // This takes no lock, which matters to an instrumented launch.
  dl_find_object Object;
  if (_dl_find_object(const_cast<void *>(Address), &Object))
    return std::nullopt;
  return LoadedFile{Object.dlfo_link_map->l_name, Object.dlfo_link_map->l_addr};
#else
  struct Search {
    uintptr_t Address;
    std::optional<LoadedFile> Found;
  } State{reinterpret_cast<uintptr_t>(Address), std::nullopt};
  dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *Data) {
        auto &[Wanted, Found] = *static_cast<Search *>(Data);
        for (int I = 0; I < Info->dlpi_phnum; ++I)
          if (const auto &Segment = Info->dlpi_phdr[I];
              Segment.p_type == PT_LOAD &&
              Wanted - Info->dlpi_addr - Segment.p_vaddr < Segment.p_memsz)
            Found = {Info->dlpi_name, Info->dlpi_addr};
        return int(Found.has_value());
      },
      &State);
  return State.Found;
#endif
}

bool launchcheck::isLoaded(const char *PartOfPath) {
  return dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *Part) {
        return int(std::strstr(Info->dlpi_name, static_cast<char *>(Part)) !=
                   nullptr);
      },
      const_cast<char *>(PartOfPath));
}

uint64_t launchcheck::loaderGeneration() {
  uint64_t Changes = 0;
  dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *Out) {
        *static_cast<uint64_t *>(Out) = Info->dlpi_adds + Info->dlpi_subs;
        return 1;
      },
      &Changes);
  return Changes;
}
