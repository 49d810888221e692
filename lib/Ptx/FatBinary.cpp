//===- FatBinary.cpp - The entries of a fat binary ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bytes.h"
#include "Containers.h"
#include "launchcheck/Rules/Text.h"
#include <lz4.h>
#include <zstd.h>

using namespace launchcheck;
using namespace launchcheck::ptx;

namespace {
struct FileHeader {
  uint32_t Magic;
  uint16_t Version, Size;
  uint64_t EntryBytes;
};

enum EntryKind : uint16_t { PtxEntry = 1, CubinEntry = 2 };

enum EntryFlags : uint64_t {
  Lz4 = 0x2000,
  Zstd = 0x8000,
  /// As sm_90a, which runs on sm_90 alone.
  ArchitectureSpecific = 0x100000,
  /// As sm_100f.
  FamilySpecific = 0x200000,
};

struct EntryHeader {
  uint16_t Kind, Version;
  uint32_t Size;
  uint64_t PayloadBytes;
  uint32_t CompressedBytes;
  /// Where in this header a Span gives the options for ptxas, or 0.
  uint32_t OptionsSpan;
  uint32_t CodeVersion, Architecture, NameOffset, NameBytes;
  uint64_t Flags, Reserved, ExpandedBytes;
};

struct Span {
  uint32_t Offset, Size;
};

struct Entry : EntryHeader {
  std::string_view Header, Payload;

  std::string_view suffix() const {
    return Flags & ArchitectureSpecific ? "a"
           : Flags & FamilySpecific     ? "f"
                                        : "";
  }

  bool runsOn(unsigned Device) const {
    if (Flags & ArchitectureSpecific)
      return Architecture == Device;
    return Architecture <= Device &&
           (Architecture / 10 == Device / 10 ||
            (Kind == PtxEntry && !(Flags & FamilySpecific)));
  }
};
} // namespace

static constexpr const char *Malformed = "its fat binary is malformed";

std::optional<uint64_t> ptx::fatBinarySize(const char *Start) {
  if (std::strncmp(Start, FatBinaryMagic.data(), FatBinaryMagic.size()) != 0)
    return std::nullopt;
  auto Header = load<FileHeader>(Start);
  return Header.Size + Header.EntryBytes;
}

static std::optional<std::vector<Entry>> readEntries(std::string_view Image) {
  auto File = recordAt<FileHeader>(Image, 0);
  auto Rest = File && File->Version == 1
                  ? slice(Image, File->Size, File->EntryBytes)
                  : std::nullopt;
  if (!Rest)
    return std::nullopt;
  std::vector<Entry> Entries;
  while (!Rest->empty()) {
    auto Header = recordAt<EntryHeader>(*Rest, 0);
    auto Payload = Header && Header->Size >= sizeof(EntryHeader)
                       ? slice(*Rest, Header->Size, Header->PayloadBytes)
                       : std::nullopt;
    if (!Payload)
      return std::nullopt;
    Entries.push_back({*Header, Rest->substr(0, Header->Size), *Payload});
    Rest->remove_prefix(Header->Size + Payload->size());
  }
  return Entries;
}

static Failure expand(const Entry &E, std::string &Out) {
  if (!(E.Flags & (Lz4 | Zstd))) {
    Out = E.Payload;
    return std::nullopt;
  }
  constexpr uint64_t MostBytes = 1 << 30;
  if (E.ExpandedBytes > MostBytes || E.CompressedBytes > MostBytes)
    return "its code is larger than 1 GiB";
  std::string_view Packed = E.Payload.substr(0, E.CompressedBytes);
  // A size that cannot be true must not cost its memory. A byte of LZ4 stands
  // for 255 at most.
  if (E.Flags & Zstd ? ZSTD_getFrameContentSize(Packed.data(), Packed.size()) <
                           E.ExpandedBytes
                     : Packed.size() * 255 < E.ExpandedBytes)
    return Malformed;
  Out.resize(E.ExpandedBytes);
  size_t Size = E.Flags & Zstd ? ZSTD_decompress(Out.data(), Out.size(),
                                                 Packed.data(), Packed.size())
                               : LZ4_decompress_safe(Packed.data(), Out.data(),
                                                     Packed.size(), Out.size());
  return Size == Out.size() ? Failure() : Malformed;
}

static Failure readPtxEntry(const Entry &E, Source &Out) {
  if (E.OptionsSpan) {
    auto Where = recordAt<Span>(E.Header, E.OptionsSpan);
    auto Options =
        Where ? slice(E.Header, Where->Offset, Where->Size) : std::nullopt;
    if (!Options)
      return Malformed;
    Out.Options = untilNull(*Options);
  }
  Failure Result = expand(E, Out.Text);
  Out.Text.resize(untilNull(Out.Text).size());
  return Result;
}

/// The entries of one kind that run on the device, for the newest architecture.
static std::vector<const Entry *> newest(const std::vector<Entry> &Entries,
                                         EntryKind Kind, unsigned Device) {
  std::vector<const Entry *> Best;
  for (const Entry &E : Entries) {
    if (E.Kind != Kind || !E.runsOn(Device))
      continue;
    if (!Best.empty() && Best[0]->Architecture < E.Architecture)
      Best.clear();
    if (Best.empty() || Best[0]->Architecture == E.Architecture)
      Best.push_back(&E);
  }
  return Best;
}

Failure ptx::readFatBinary(std::string_view Image, Target For, Source &Out) {
  std::optional<std::vector<Entry>> Entries = readEntries(Image);
  if (!Entries)
    return Malformed;
  Out.InFatBinary = true;
  std::vector<const Entry *> Running = newest(*Entries, CubinEntry, For.Device);
  if (Running.empty())
    Running = newest(*Entries, PtxEntry, For.Device);
  if (Running.empty()) {
    Out.IsOpaque =
        std::any_of(Entries->begin(), Entries->end(), [](const Entry &E) {
          return E.Kind != PtxEntry && E.Kind != CubinEntry;
        });
    return std::nullopt;
  }
  std::string_view Suffix = Running[0]->suffix();
  for (const Entry *Other : Running)
    if (Other->suffix() != Suffix)
      return "its fat binary has two kinds of code for this device";
  Out.Wanted += Suffix;

  for (const Entry &E : *Entries)
    if (E.Kind == PtxEntry && E.Architecture == For.Virtual &&
        E.suffix() == Suffix)
      return readPtxEntry(E, Out);
  // The device linker compiles an older target's PTX, and may choose from it.
  if (Running[0]->Kind != CubinEntry)
    return expand(*Running[0], Out.Code);
  std::string Cubin;
  Failure Result = expand(*Running[0], Cubin);
  return Result ? Result : readCubin(Cubin, Out);
}
