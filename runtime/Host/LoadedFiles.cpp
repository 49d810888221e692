//===- LoadedFiles.cpp - The program and its shared libraries -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/LoadedFiles.h"
#include "launchcheck/Rules/Text.h"
#include <cerrno>

using namespace launchcheck;

const char *LoadedFile::name() const {
  return *Path ? Path : program_invocation_name;
}

bool launchcheck::anyLoadedFile(
    const std::function<bool(const dl_phdr_info &)> &Holds) {
  auto *Test = &Holds;
  return dl_iterate_phdr(
      [](dl_phdr_info *File, size_t, void *Data) -> int {
        return (**static_cast<decltype(Test) *>(Data))(*File);
      },
      static_cast<void *>(&Test));
}

const Elf64_Phdr *launchcheck::segmentAt(const dl_phdr_info &File,
                                         const void *Address, unsigned Type) {
  uintptr_t Offset = reinterpret_cast<uintptr_t>(Address) - File.dlpi_addr;
  for (auto *S = File.dlpi_phdr; S != File.dlpi_phdr + File.dlpi_phnum; ++S)
    if (S->p_type == Type && Offset - S->p_vaddr < S->p_memsz)
      return S;
  return nullptr;
}

std::optional<LoadedFile> launchcheck::fileAt(const void *Address) {
  std::optional<LoadedFile> Found;
#if __GLIBC_PREREQ(2, 35)
  // This takes no lock, which matters to an instrumented launch.
  if (dl_find_object In; !_dl_find_object(const_cast<void *>(Address), &In))
    Found = {In.dlfo_link_map->l_name, In.dlfo_link_map->l_addr};
#else
  anyLoadedFile([&](const dl_phdr_info &File) {
    if (segmentAt(File, Address))
      Found = {File.dlpi_name, File.dlpi_addr};
    return Found.has_value();
  });
#endif
  return Found;
}

std::vector<std::string> launchcheck::loadedPaths(std::string_view Part) {
  std::vector<std::string> Paths;
  anyLoadedFile([&](const dl_phdr_info &File) {
    if (contains(File.dlpi_name, Part))
      Paths.emplace_back(File.dlpi_name);
    return false;
  });
  return Paths;
}

uint64_t launchcheck::loaderGeneration() {
  uint64_t Changes = 0;
  anyLoadedFile([&](const dl_phdr_info &File) {
    Changes = File.dlpi_adds + File.dlpi_subs;
    return true;
  });
  return Changes;
}
