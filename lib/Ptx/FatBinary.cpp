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

enum EntryFlags : uint64_t {
  /// The size of an address, debugging, the producer and the host's system.
  Descriptive = 0x7F,
  Lz4 = 0x2000,
  Zstd = 0x8000,
  /// As sm_90a, which runs on sm_90 alone.
  ArchitectureSpecific = 0x100000,
  /// As sm_100f.
  FamilySpecific = 0x200000,
  /// Every cubin for sm_100 or later has it.
  NewerCubin = 0x1000000,
  Known = Descriptive | Lz4 | Zstd | ArchitectureSpecific | FamilySpecific |
          NewerCubin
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
} // namespace

static constexpr const char *Malformed = "its fat binary is malformed";

std::optional<uint64_t> ptx::fatBinarySize(const char *Start) {
  if (std::strncmp(Start, FatBinaryMagic.data(), FatBinaryMagic.size()) != 0)
    return std::nullopt;
  auto Header = load<FileHeader>(Start);
  return Header.Size + Header.EntryBytes;
}

static Failure readEntry(const EntryHeader &Header, std::string_view Bytes,
                         Entry &Out) {
  auto Payload = slice(Bytes, Header.Size, Header.PayloadBytes);
  if (Header.Size < sizeof(EntryHeader) || !Payload)
    return Malformed;
  Out = {Entry::Kinds(Header.Kind),
         Header.Architecture,
         Header.Flags & ArchitectureSpecific ? "a"
         : Header.Flags & FamilySpecific     ? "f"
                                             : "",
         "",
         *Payload,
         Header.Flags,
         Header.CompressedBytes,
         Header.ExpandedBytes};
  // What is in it is never read.
  if (Out.Kind == Entry::LinkTimeIr)
    return std::nullopt;
  constexpr uint16_t KnownVersion = 0x101;
  if ((Out.Kind != Entry::Ptx && Out.Kind != Entry::Cubin) ||
      Header.Version != KnownVersion || (Header.Flags & ~Known))
    return concat(
        "its fat binary has an entry that is not understood, of kind ",
        Header.Kind, " with the flags 0x", std::hex, Header.Flags);
  if (Out.Kind == Entry::Cubin || !Header.OptionsSpan)
    return std::nullopt;
  Bytes = Bytes.substr(0, Header.Size);
  auto Where = recordAt<Span>(Bytes, Header.OptionsSpan);
  auto Options =
      Where ? slice(Bytes, Where->Offset, Where->Size) : std::nullopt;
  if (!Options)
    return Malformed;
  Out.Options = untilNull(*Options);
  return std::nullopt;
}

Failure ptx::readFatBinary(std::string_view Image, std::vector<Entry> &Out) {
  auto File = recordAt<FileHeader>(Image, 0);
  auto Rest = File && File->Version == 1
                  ? slice(Image, File->Size, File->EntryBytes)
                  : std::nullopt;
  if (!Rest)
    return Malformed;
  while (!Rest->empty()) {
    auto Header = recordAt<EntryHeader>(*Rest, 0);
    if (Failure F =
            Header ? readEntry(*Header, *Rest, Out.emplace_back()) : Malformed)
      return F;
    Rest->remove_prefix(Header->Size + Header->PayloadBytes);
  }
  return std::nullopt;
}

bool Entry::runsOn(unsigned Device) const {
  if (Suffix == "a")
    return Architecture == Device;
  return Architecture <= Device &&
         (Architecture / 10 == Device / 10 || (Kind == Ptx && Suffix.empty()));
}

static Failure decompress(const Entry &E, std::string &Out) {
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

Failure Entry::expand(std::string &Out) const {
  if (!(Flags & (Lz4 | Zstd)))
    Out = Payload;
  else if (Failure F = decompress(*this, Out))
    return F;
  if (Kind == Ptx)
    Out.resize(untilNull(Out).size());
  return std::nullopt;
}
