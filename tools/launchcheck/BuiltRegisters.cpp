//===- BuiltRegisters.cpp - Register counts from built objects ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BuiltRegisters.h"
#include "Reads.h"
#include "launchcheck/Ptx/Image.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;
using namespace launchcheck;

/// Against the project's own files. The parse also has headers of ours and of
/// Clang's, which the build never read.
static bool isBuiltFrom(StringRef Object, const clang::SourceManager &Parsed) {
  for (unsigned I = 0; I < Parsed.local_sloc_entry_size(); ++I)
    if (const clang::SrcMgr::SLocEntry &Entry = Parsed.getLocalSLocEntry(I);
        Entry.isFile() &&
        !clang::SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()) &&
        !Entry.getFile().getName().contains(CompatFolder) &&
        !isUpToDate(Object, Entry.getFile().getName()))
      return false;
  return true;
}

/// A count above \p Cap is from before the cap was added.
static void readObject(const object::ObjectFile &Object,
                       ArrayRef<Device> Targets, uint32_t Cap, Profile &Out) {
  for (const object::SectionRef &Section : Object.sections()) {
    StringRef Name = expectedToOptional(Section.getName()).value_or("");
    if (Name != ".nv_fatbin" && Name != "__nv_relfatbin")
      continue;
    StringRef Image = expectedToOptional(Section.getContents()).value_or("");
    for (const Device &Target : Targets)
      for (const auto &[Symbol, Registers] :
           ptx::countRegisters(Image, Target.Capability))
        if (Registers <= Cap)
          Out.add({Symbol, Target.Capability, Registers});
  }
}

std::string launchcheck::readBuiltRegisters(const Job &J,
                                            const clang::SourceManager &Parsed,
                                            Profile &Out) {
  std::string Used;
  for (const auto &[Path, Cap] : J.Objects) {
    size_t Before = Out.kernels().size();
    if (isBuiltFrom(Path, Parsed) && noteRead(Read::Content, Path))
      if (auto Object =
              expectedToOptional(object::ObjectFile::createObjectFile(Path)))
        readObject(*Object->getBinary(), J.Translated.Targets, Cap, Out);
    if (Out.kernels().size() > Before)
      Used = Path;
  }
  return Used;
}
