//===- Rebind.cpp - Gives a library's callers ours ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A library that the program links by its own path cannot be preceded by one
// of ours. LD_PRELOAD and LD_AUDIT would reach every process, and stop some: a
// sanitizer's, Valgrind's or a 32-bit one. So we change the loader's tables in
// the few processes that have such a library.
//
//===----------------------------------------------------------------------===//

#include "Intercept/Hooks/Hook.h"
#include <sys/mman.h>
#include <unistd.h>

using namespace launchcheck;

// NOLINTBEGIN(performance-no-int-to-ptr)

static void
visitImports(const dl_phdr_info &File, const Elf64_Dyn *Dynamic,
             const std::function<void(const char *, void **)> &Visit) {
  std::map<Elf64_Sxword, uintptr_t> Tags;
  for (; Dynamic->d_tag; ++Dynamic)
    Tags[Dynamic->d_tag] = Dynamic->d_un.d_val;
  // The loader adds the base itself, unless the section is read-only.
  auto Table = [&](Elf64_Sxword Tag) {
    return reinterpret_cast<char *>(
        Tags[Tag] + (Tags[Tag] < File.dlpi_addr ? File.dlpi_addr : 0));
  };
  const auto *Symbols = reinterpret_cast<Elf64_Sym *>(Table(DT_SYMTAB));
  const char *Names = Table(DT_STRTAB);
  auto VisitAll = [&](Elf64_Sxword Tag, size_t First, size_t Bytes) {
    const auto *All = reinterpret_cast<Elf64_Rela *>(Table(Tag));
    for (size_t I = First; I < Bytes / sizeof(*All); ++I)
      if (const Elf64_Sym &Symbol = Symbols[ELF64_R_SYM(All[I].r_info)];
          Symbol.st_name && Symbol.st_shndx == SHN_UNDEF)
        Visit(Names + Symbol.st_name,
              reinterpret_cast<void **>(File.dlpi_addr + All[I].r_offset));
  };
  // Those that name no symbol come first.
  VisitAll(DT_RELA, Tags[DT_RELACOUNT], Tags[DT_RELASZ]);
  VisitAll(DT_JMPREL, 0, Tags[DT_PLTRELSZ]);
}

void launchcheck::forEachImport(
    const std::function<void(const char *, void **)> &Visit) {
  anyLoadedFile([&](const dl_phdr_info &File) {
    for (auto *S = File.dlpi_phdr; S != File.dlpi_phdr + File.dlpi_phnum; ++S)
      if (S->p_type == PT_DYNAMIC)
        visitImports(File,
                     reinterpret_cast<Elf64_Dyn *>(File.dlpi_addr + S->p_vaddr),
                     Visit);
    return false;
  });
}

/// Changes a word of a loaded file from \p Old to \p New, if it still is that.
static bool replace(void *Word, uintptr_t Old, uintptr_t New) {
  std::string Path;
  int Access = 0;
  uintptr_t Mask = -uintptr_t(getpagesize());
  uintptr_t Page = reinterpret_cast<uintptr_t>(Word) & Mask;
  anyLoadedFile([&](const dl_phdr_info &File) {
    const Elf64_Phdr *S = segmentAt(File, Word),
                     *Relocated = segmentAt(File, Word, PT_GNU_RELRO);
    if (!S)
      return false;
    // The loader protects only the whole pages of that part.
    bool IsSealed =
        Relocated &&
        Page <
            ((File.dlpi_addr + Relocated->p_vaddr + Relocated->p_memsz) & Mask);
    Path = File.dlpi_name;
    Access = PROT_READ | (S->p_flags & PF_X ? PROT_EXEC : 0) |
             (S->p_flags & PF_W && !IsSealed ? PROT_WRITE : 0);
    return true;
  });
  // This waits for a thread that is still loading the file, and keeps it.
  void *Pin = Access ? dlopen(Path.c_str(), RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  if (!Pin)
    return true;
  bool IsOpen = false;
  slowPath([&] {
    IsOpen = !mprotect(reinterpret_cast<void *>(Page), 1, Access | PROT_WRITE);
    if (IsOpen)
      __sync_bool_compare_and_swap(static_cast<uintptr_t *>(Word), Old, New);
    mprotect(reinterpret_cast<void *>(Page), 1, Access);
  });
  dlclose(Pin);
  return IsOpen;
}

// NOLINTEND(performance-no-int-to-ptr)

bool launchcheck::rebind(const std::map<void *, void *> &Replacements) {
  auto Number = [](void *Address) {
    return reinterpret_cast<uintptr_t>(Address);
  };
  bool IsDone = true;
  for (auto [Real, Ours] : Replacements) {
    Dl_info Info;
    void *Entry;
    uintptr_t Bias = fileAt(Real)->Bias;
    IsDone &= dladdr1(Real, &Info, &Entry, RTLD_DL_SYMENT) && Entry &&
              replace(&static_cast<Elf64_Sym *>(Entry)->st_value,
                      Number(Real) - Bias, Number(Ours) - Bias);
  }
  std::map<void **, void *> Bound;
  if (!Replacements.empty())
    forEachImport([&](const char *, void **Slot) {
      if (Replacements.count(*Slot))
        Bound[Slot] = *Slot;
    });
  for (auto [Slot, Real] : Bound)
    IsDone &= replace(static_cast<void *>(Slot), Number(Real),
                      Number(Replacements.at(Real)));
  return IsDone;
}
