//===- Imports.h - What a file takes from others ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The auditor uses this too, so it has no need of the C++ library.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_DRIVER_IMPORTS_H
#define LAUNCHCHECK_RUNTIME_DRIVER_IMPORTS_H

#include <cstddef>
#include <link.h>

namespace launchcheck {

/// Each visitor gets a symbol's name, and the relocation that asks for its
/// address.
class Imports {
public:
#if defined(__x86_64__)
  static constexpr unsigned Plt = R_X86_64_JUMP_SLOT, Got = R_X86_64_GLOB_DAT,
                            Data = R_X86_64_64;
#elif defined(__aarch64__)
  static constexpr unsigned Plt = R_AARCH64_JUMP_SLOT, Got = R_AARCH64_GLOB_DAT,
                            Data = R_AARCH64_ABS64;
#endif

  Imports(const Elf64_Dyn *Dynamic, Elf64_Addr Bias)
      : Dynamic(Dynamic), Bias(Bias) {}
  explicit Imports(const link_map &Object)
      : Imports(Object.l_ld, Object.l_addr) {}

  /// Those that bypass the PLT, as under -fno-plt.
  template <typename Visitor> void forEachDirect(Visitor Visit) const {
    // Those that name no symbol come first.
    visit(DT_RELA, value(DT_RELACOUNT), value(DT_RELASZ), Visit);
  }

  template <typename Visitor> void forEach(Visitor Visit) const {
    forEachDirect(Visit);
    visit(DT_JMPREL, 0, value(DT_PLTRELSZ), Visit);
  }

private:
  Elf64_Xword value(Elf64_Sxword Tag) const {
    for (const Elf64_Dyn *Entry = Dynamic; Entry && Entry->d_tag; ++Entry)
      if (Entry->d_tag == Tag)
        return Entry->d_un.d_val;
    return 0;
  }

  template <typename T> T *table(Elf64_Sxword Tag) const {
    Elf64_Addr Address = value(Tag);
    // The loader adds the base itself, unless the section is read-only.
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<T *>(Address && Address < Bias ? Address + Bias
                                                           : Address);
  }

  template <typename Visitor>
  void visit(Elf64_Sxword Tag, size_t First, size_t Bytes,
             Visitor Visit) const {
    auto *Relocations = table<Elf64_Rela>(Tag);
    const auto *Symbols = table<Elf64_Sym>(DT_SYMTAB);
    const auto *Names = table<char>(DT_STRTAB);
    for (size_t I = First; I < Bytes / sizeof(Elf64_Rela); ++I) {
      Elf64_Rela &Each = Relocations[I];
      unsigned Type = ELF64_R_TYPE(Each.r_info);
      bool IsAddress =
          Tag == DT_JMPREL ? Type == Plt : Type == Got || Type == Data;
      if (!IsAddress || Each.r_addend)
        continue;
      if (const Elf64_Sym &Symbol = Symbols[ELF64_R_SYM(Each.r_info)];
          Symbol.st_shndx == SHN_UNDEF)
        Visit(Names + Symbol.st_name, Each);
    }
  }

  const Elf64_Dyn *Dynamic;
  Elf64_Addr Bias;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_DRIVER_IMPORTS_H
