//===- Cubin.cpp - What a cubin records of its making ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bytes.h"
#include "Containers.h"
#include "launchcheck/Rules/Device.h"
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

using Sections = std::vector<std::pair<std::string_view, std::string_view>>;

/// The names and contents of those whose names start with one of \p Prefixes.
static std::optional<Sections>
readSections(std::string_view Image,
             std::initializer_list<std::string_view> Prefixes) {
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
  Sections Found;
  for (size_t Index = 0; Index < Header->e_shnum; ++Index) {
    std::optional<Elf64_Shdr> Each = Entry(Index);
    if (!Names || !Each || Each->sh_name > Names->size())
      return std::nullopt;
    std::string_view Name = Names->substr(Each->sh_name);
    if (std::none_of(
            Prefixes.begin(), Prefixes.end(),
            [&](std::string_view Prefix) { return startsWith(Name, Prefix); }))
      continue;
    if (!Contents(Each))
      return std::nullopt;
    Found.emplace_back(untilNull(Name), *Contents(Each));
  }
  return Found;
}

namespace {
/// An item of .nv.info. One of the format Sized is followed by Value bytes.
struct Attribute {
  static constexpr uint8_t Sized = 4, RegisterCount = 0x2F;
  uint8_t Format, Id;
  uint16_t Value;
};

struct FunctionCount {
  uint32_t Symbol, Count;
};
} // namespace

std::map<std::string, uint32_t> ptx::registersInCubin(std::string_view Image) {
  Sections All = readSections(Image, {".nv.info", ".symtab", ".strtab"})
                     .value_or(Sections());
  std::map<std::string_view, std::string_view> ByName(All.begin(), All.end());
  std::string_view Info = ByName[".nv.info"], Names = ByName[".strtab"];
  std::map<std::string, uint32_t> Counts;
  for (uint64_t At = 0; auto Item = recordAt<Attribute>(Info, At);) {
    At += sizeof(Attribute);
    if (Item->Format != Attribute::Sized)
      continue;
    auto Of = Item->Id == Attribute::RegisterCount
                  ? recordAt<FunctionCount>(Info, At)
                  : std::nullopt;
    auto Symbol = Of ? recordAt<Elf64_Sym>(ByName[".symtab"],
                                           Of->Symbol * sizeof(Elf64_Sym))
                     : std::nullopt;
    if (Of && Symbol && Symbol->st_name < Names.size() &&
        Of->Count <= MaxRegistersPerThread)
      Counts.emplace(untilNull(Names.substr(Symbol->st_name)), Of->Count);
    At += Item->Value;
  }
  return Counts;
}

/// The command lines that the note holds, less the names of files.
static std::optional<std::string> readOptions(std::string_view Note) {
  std::optional<std::string> Options;
  for (std::string_view Field : splitList(Note, '\0')) {
    std::string Line = concat(' ', Field);
    size_t Target = Line.find(" -arch ");
    if (Target == Line.npos)
      continue;
    if (size_t Output = Line.find(" -o "); Output < Target)
      Line.erase(Output, Target - Output);
    Options = Options.value_or("") + Line.substr(Line.find(" -"));
  }
  return Options;
}

namespace {
/// What follows the note's header and its owner's name.
struct TargetNote {
  uint16_t Version, Virtual, Toolkit;
};
} // namespace

Failure ptx::readCubin(std::string_view Image, Cubin &Out) {
  auto Header = recordAt<Elf64_Ehdr>(Image, 0);
  std::optional<Sections> Notes =
      readSections(Image, {".note.nv.", ".nv_debug_ptx_txt"});
  if (!Header || !Notes)
    return "its cubin is malformed";
  // CUDA 12 writes the first up to sm_90.
  constexpr unsigned OlderLayout = 7, NewerLayout = 8, NoteHeaderBytes = 24;
  unsigned Layout = Header->e_ident[EI_ABIVERSION], Texts = 0;
  if (Layout == OlderLayout) {
    Out.Virtual = Header->e_flags >> 16 & 0xFF;
    Out.Toolkit = Header->e_version;
  }
  for (auto [Name, Bytes] : *Notes) {
    if (Name == ".note.nv.tkinfo") {
      Out.Options = readOptions(Bytes);
    } else if (isOneOf(Name, ".note.nv.cuinfo .note.nv.cuver")) {
      auto Note = recordAt<TargetNote>(Bytes, NoteHeaderBytes);
      Out.Virtual = Note ? Note->Virtual : 0;
      Out.Toolkit = Note && Note->Version > 1 ? Note->Toolkit : 0;
    } else if (startsWith(Name, ".nv_debug_ptx_txt")) {
      // An object's has a number, which it keeps in a link. Other objects of
      // that link may have no such text.
      bool IsWhole = Name == ".nv_debug_ptx_txt" || Header->e_type == ET_REL;
      Out.Ptx = ++Texts == 1 && IsWhole ? Bytes : "";
      std::replace(Out.Ptx.begin(), Out.Ptx.end(), '\0', '\n');
    }
  }
  if (!Out.Virtual || (Layout != OlderLayout && Layout != NewerLayout))
    return concat("its cubin has a layout that is not understood, of version ",
                  Layout);
  return std::nullopt;
}
