//===- Cache.cpp - Keeps each job's result --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Cache.h"
#include "Reads.h"
#include "launchcheck/Formats/Packing.h"
#include "launchcheck/Rules/Text.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <zstd.h>

using namespace llvm;
using namespace launchcheck;

static constexpr uint64_t MostBytes = 512 << 20;

using Contents = std::pair<std::vector<Read>, std::string>;

static std::string describe(ArrayRef<Device> Targets) {
  std::string Text;
  for (const Device &D : Targets)
    Text += concat(D.Name, '/', D.ByPtxFor, ' ');
  return Text;
}

std::string launchcheck::describeForCache(const AnalysisOptions &Options) {
  // A new member must not compile until it has been thought of here.
  const auto &[Rules, Advised, Inputs, Targets, Registers, RegistersObject,
               Libraries, Wanted, Others] = Options;
  std::vector<std::tuple<std::string, uint64_t, uint64_t>> Ranges;
  Ranges.reserve(Inputs.size());
  for (const auto &[Name, Least, Most] : Inputs)
    Ranges.emplace_back(Name, Least, Most);
  return pack(std::tuple(Rules, Advised, Ranges, describe(Targets),
                         Registers.toJSON(), RegistersObject,
                         Libraries.folders(), Wanted));
}

Cache::Cache(StringRef Path) {
  SmallString<128> Whole(Path);
  if (Path.empty() || sys::fs::make_absolute(Whole) ||
      sys::fs::create_directories(Whole))
    return;
  Folder = Whole.str();
  Program = concat(answerNow(Read::Content, "/proc/self/exe"),
                   clang::getClangFullVersion());
  for (const char *Name : IncludeVariables)
    Program += '\0' + StringRef(std::getenv(Name)).str();
}

Cache::~Cache() {
  CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.Expiration = std::chrono::hours(30 * 24);
  Policy.MaxSizeBytes = MostBytes;
  // LLVM ends the program if it cannot tell the free space.
  if (HasMissed && sys::fs::disk_space(Folder))
    pruneCache(Folder, Policy);
}

std::string Cache::entryFor(const Job &J, StringRef Purpose) const {
  if (Folder.empty() || Purpose.empty())
    return "";
  const Command &C = J.Translated;
  std::string Rest =
      concat(int(C.Compiler), C.IsCuda, pack(J.How), J.ListsErrors,
             J.ReadsDraft, describe(C.Targets), C.CudaRoot);
  for (const Image &Each : C.Images)
    Rest += concat(' ', Each.Source, ',', Each.Target, ',', int(Each.Features),
                   Each.IsPtx);
  for (const auto &[Path, Cap] : J.Objects)
    Rest += concat('\0', Path, '\0', Cap);
  std::string Key = pack(std::tuple(Program, Purpose.str(), J.Directory,
                                    J.clangCommand({}), Rest));
  // LLVM prunes only the files with this prefix.
  return concat(Folder, "/llvmcache-",
                toHex(BLAKE3::hash<16>(arrayRefFromStringRef(Key))));
}

namespace {
/// The compressed contents follow it.
struct Header {
  uint64_t Checksum, Size;
};
} // namespace

static uint64_t checksumOf(StringRef Entry, StringRef Compressed,
                           uint64_t Size) {
  return xxh3_64bits(arrayRefFromStringRef(Compressed)) ^
         xxh3_64bits(arrayRefFromStringRef(Entry.rsplit('/').second)) ^ Size;
}

static std::optional<Contents> readEntry(const std::string &Entry) {
  auto File = MemoryBuffer::getFile(Entry, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false,
                                    /*IsVolatile=*/true);
  if (!File || (*File)->getBufferSize() < sizeof(Header))
    return std::nullopt;
  auto [Checksum, Size] = unpack<Header>((*File)->getBuffer());
  StringRef Compressed = (*File)->getBuffer().drop_front(sizeof(Header));
  if (Checksum != checksumOf(Entry, Compressed, Size))
    return std::nullopt;
  std::string Bytes(Size, '\0');
  if (ZSTD_decompress(Bytes.data(), Size, Compressed.data(),
                      Compressed.size()) != Size)
    return std::nullopt;
  return unpack<Contents>(Bytes);
}

std::optional<std::string> Cache::load(const std::string &Entry) {
  if (Entry.empty())
    return std::nullopt;
  std::optional<Contents> Kept = readEntry(Entry);
  if (!Kept || !all_of(Kept->first, [&](const Read &R) {
        auto [It, IsNew] = Answers.try_emplace(char(R.Kind) + R.Path);
        if (IsNew)
          It->second = answerNow(R.Kind, R.Path);
        return It->second == R.Answer;
      })) {
    HasMissed = true;
    return std::nullopt;
  }
  // Many file systems do not record a read.
  utimensat(AT_FDCWD, Entry.c_str(), nullptr, 0);
  return std::move(Kept->second);
}

void Cache::store(const std::string &Entry, std::string Result) {
  if (Entry.empty())
    return;
  std::string Bytes = pack(Contents(readsSoFar(), std::move(Result)));
  std::string Compressed(ZSTD_compressBound(Bytes.size()), '\0');
  size_t Size = ZSTD_compress(Compressed.data(), Compressed.size(),
                              Bytes.data(), Bytes.size(), 1);
  if (ZSTD_isError(Size))
    return;
  Compressed.resize(Size);
  (void)replaceFile(
      Entry,
      pack(Header{checksumOf(Entry, Compressed, Bytes.size()), Bytes.size()}) +
          Compressed);
}
