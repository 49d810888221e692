//===- BuiltRegisters.cpp - Register counts from built objects ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BuiltRegisters.h"
#include "launchcheck/Ptx/Image.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace launchcheck;

static sys::TimePoint<> lastChangeOf(const Twine &Path) {
  sys::fs::file_status Status;
  return sys::fs::status(Path, Status) ? sys::TimePoint<>()
                                       : Status.getLastModificationTime();
}

/// Of the project's own files. The parse also has headers of ours and of
/// Clang's, which the build never read.
static sys::TimePoint<> lastChangeOf(const clang::SourceManager &Read) {
  sys::TimePoint<> Last;
  for (unsigned I = 0; I < Read.local_sloc_entry_size(); ++I)
    if (const clang::SrcMgr::SLocEntry &Entry = Read.getLocalSLocEntry(I);
        Entry.isFile() &&
        !clang::SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()) &&
        !Entry.getFile().getName().contains(CompatFolder))
      Last = std::max(Last, lastChangeOf(Entry.getFile().getName()));
  return Last;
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
                                            const clang::SourceManager &Read,
                                            Profile &Out) {
  std::string Used;
  for (const auto &[Path, Cap] : J.Objects) {
    size_t Before = Out.kernels().size();
    if (sys::fs::is_regular_file(Path) &&
        lastChangeOf(Path) >= lastChangeOf(Read))
      if (auto Object =
              expectedToOptional(object::ObjectFile::createObjectFile(Path)))
        readObject(*Object->getBinary(), J.Translated.Targets, Cap, Out);
    if (Out.kernels().size() > Before)
      Used = Path;
  }
  return Used;
}
