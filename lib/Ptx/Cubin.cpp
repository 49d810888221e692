//===- Cubin.cpp - The PTX that a cubin keeps for debuggers ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bytes.h"
#include "Containers.h"
#include "launchcheck/Rules/Text.h"
#include <elf.h>

using namespace launchcheck;
using namespace launchcheck::ptx;

std::optional<uint64_t> ptx::cubinSize(const char *Start) {
  if (std::strncmp(Start, ELFMAG, SELFMAG) != 0 ||
      Start[EI_CLASS] != ELFCLASS64)
    return std::nullopt;
  // The tables follow the sections' contents.
  auto Header = load<Elf64_Ehdr>(Start);
  return std::max(Header.e_shoff + Header.e_shnum * sizeof(Elf64_Shdr),
                  Header.e_phoff + Header.e_phnum * sizeof(Elf64_Phdr));
}

/// Empty if there is no such section, and unset if the cubin is malformed.
static std::optional<std::string_view> section(std::string_view Image,
                                               std::string_view Name) {
  auto Header = recordAt<Elf64_Ehdr>(Image, 0);
  if (!Header || Header->e_ident[EI_CLASS] != ELFCLASS64)
    return std::nullopt;
  auto Entry = [&](size_t Index) {
    return recordAt<Elf64_Shdr>(Image,
                                Header->e_shoff + Index * sizeof(Elf64_Shdr));
  };
  auto Contents = [&](const std::optional<Elf64_Shdr> &Of) {
    return Of ? slice(Image, Of->sh_offset, Of->sh_size) : std::nullopt;
  };
  std::optional<std::string_view> Names = Contents(Entry(Header->e_shstrndx));
  for (size_t Index = 0; Index < Header->e_shnum; ++Index) {
    std::optional<Elf64_Shdr> Each = Entry(Index);
    if (!Names || !Each || Each->sh_name > Names->size())
      return std::nullopt;
    if (untilNull(Names->substr(Each->sh_name, Name.size() + 1)) == Name)
      return Contents(Each);
  }
  return "";
}

Failure ptx::readCubin(std::string_view Image, Source &Out) {
  std::optional<std::string_view> Lines = section(Image, ".nv_debug_ptx_txt"),
                                  Tool = section(Image, ".note.nv.tkinfo");
  if (!Lines || !Tool)
    return "its cubin is malformed";
  if (Lines->empty()) {
    Out.Code = Image;
    return std::nullopt;
  }
  Out.Text = *Lines;
  std::replace(Out.Text.begin(), Out.Text.end(), '\0', '\n');
  // Where the options are not known, no contraction is right for any of them.
  Out.Options = "--fmad false";
  for (std::string_view Field : splitList(*Tool, '\0'))
    if (startsWith(Field, "-") && contains(Field, "-arch"))
      Out.Options = Field;
  return std::nullopt;
}
