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

#include "Driver/Imports.h"
#include "Intercept/Auditor/Auditor.h"
#include "Intercept/Loader/Protocol.h"
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace launchcheck;

// NOLINTBEGIN(performance-no-int-to-ptr)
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
    Relocation.r_info =
        ELF64_R_INFO(ELF64_R_SYM(Relocation.r_info), Imports::Plt);
    return !mprotect(Page, 1,
                     PROT_READ | (S->p_flags & PF_W ? PROT_WRITE : 0) |
                         (S->p_flags & PF_X ? PROT_EXEC : 0));
  }
  return false;
}
// NOLINTEND(performance-no-int-to-ptr)

void auditor::exposeDirectReferences(const link_map &Object) {
  Imports(Object).forEachDirect([&](const char *Name, Elf64_Rela &Each) {
    if (loader::mayBeHooked(Name) && !retype(Object, Each))
      warnUnseen("cannot intercept calls to ", Name);
  });
}

bool auditor::linksToCuda(const link_map &Object) {
  bool Found = false;
  Imports(Object).forEach([&](const char *Name, Elf64_Rela &) {
    Found |= loader::mayBeHooked(Name);
  });
  return Found;
}
