//===- Relocations.cpp - References that bypass the PLT -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The loader audits only relocations of the PLT's type. That type gives a
// function's address just as the others do, so they are changed to it.
//
//===----------------------------------------------------------------------===//

#include "Intercept/Auditor/Auditor.h"
#include "Intercept/Loader/Protocol.h"
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace launchcheck;

#if defined(__x86_64__)
static constexpr unsigned Plt = R_X86_64_JUMP_SLOT, Got = R_X86_64_GLOB_DAT,
                          Data = R_X86_64_64;
#elif defined(__aarch64__)
static constexpr unsigned Plt = R_AARCH64_JUMP_SLOT, Got = R_AARCH64_GLOB_DAT,
                          Data = R_AARCH64_ABS64;
#endif

static uint64_t dynamicValue(const link_map &Object, Elf64_Sxword Tag) {
  for (const Elf64_Dyn *Entry = Object.l_ld; Entry && Entry->d_tag; ++Entry)
    if (Entry->d_tag == Tag)
      return Entry->d_un.d_val;
  return 0;
}

// NOLINTBEGIN(performance-no-int-to-ptr)
template <typename T>
static T *dynamicTable(const link_map &Object, Elf64_Sxword Tag) {
  uint64_t Address = dynamicValue(Object, Tag);
  // The loader adds the base itself, unless the section is read-only.
  return reinterpret_cast<T *>(
      Address && Address < Object.l_addr ? Address + Object.l_addr : Address);
}

static bool retype(const link_map &Object, Elf64_Rela &Relocation) {
  Dl_info Info;
  if (!dladdr(&Relocation, &Info))
    return false;
  const auto *Header = static_cast<const Elf64_Ehdr *>(Info.dli_fbase);
  const auto *Segments = reinterpret_cast<const Elf64_Phdr *>(
      static_cast<const char *>(Info.dli_fbase) + Header->e_phoff);
  auto Address = reinterpret_cast<uintptr_t>(&Relocation.r_info);
  for (const Elf64_Phdr *S = Segments; S != Segments + Header->e_phnum; ++S) {
    if (S->p_type != PT_LOAD ||
        Address - Object.l_addr - S->p_vaddr >= S->p_memsz)
      continue;
    void *Page = reinterpret_cast<void *>(Address & -uintptr_t(getpagesize()));
    if (mprotect(Page, 1, PROT_READ | PROT_WRITE))
      return false;
    Relocation.r_info = ELF64_R_INFO(ELF64_R_SYM(Relocation.r_info), Plt);
    return !mprotect(Page, 1,
                     PROT_READ | (S->p_flags & PF_W ? PROT_WRITE : 0) |
                         (S->p_flags & PF_X ? PROT_EXEC : 0));
  }
  return false;
}
// NOLINTEND(performance-no-int-to-ptr)

void auditor::exposeDirectReferences(const link_map &Object) {
  auto *Relocations = dynamicTable<Elf64_Rela>(Object, DT_RELA);
  const auto *Symbols = dynamicTable<Elf64_Sym>(Object, DT_SYMTAB);
  const auto *Names = dynamicTable<char>(Object, DT_STRTAB);
  size_t Count = dynamicValue(Object, DT_RELASZ) / sizeof(Elf64_Rela);
  // Those that name no symbol come first.
  for (size_t I = dynamicValue(Object, DT_RELACOUNT); I < Count; ++I) {
    Elf64_Rela &Each = Relocations[I];
    unsigned Type = ELF64_R_TYPE(Each.r_info);
    if ((Type != Got && Type != Data) || Each.r_addend)
      continue;
    const Elf64_Sym &Symbol = Symbols[ELF64_R_SYM(Each.r_info)];
    if (Symbol.st_shndx == SHN_UNDEF &&
        loader::mayBeHooked(Names + Symbol.st_name) && !retype(Object, Each))
      warnUnseen("cannot intercept calls to ", Names + Symbol.st_name);
  }
}
