//===- Journal.cpp - Launch counts that outlive their process -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/Journal.h"
#include "launchcheck/Rules/Text.h"
#include <climits>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace launchcheck;

static constexpr size_t Capacity = 1 << 20, FirstRecord = PATH_MAX;

/// It has no padding, so that its bytes identify it.
struct Journal::Record {
  uint64_t Count, StaticShared, LocalBytes, DynamicShared;
  Extent Grid, Block, Cluster;
  uint32_t Capability, Registers, LargestBlock, Line, Column;
  uint8_t Refused, Cooperative;
  uint16_t HasCluster;
  /// With the symbol and the file, which each end in a null. It is written
  /// last, and is 0 after the last record.
  uint32_t Size;
};

/// Closes \p File, since a program may close and reuse any descriptor.
static std::unique_ptr<Journal> map(int File, const std::string &Path) {
  // With the space reserved, a full disk cannot fault a later store.
  void *Memory = File < 0 || posix_fallocate(File, 0, Capacity)
                     ? MAP_FAILED
                     : mmap(nullptr, Capacity, PROT_READ | PROT_WRITE,
                            MAP_SHARED, File, 0);
  if (File >= 0)
    close(File);
  return Memory == MAP_FAILED
             ? nullptr
             : std::make_unique<Journal>(Path, static_cast<char *>(Memory));
}

std::unique_ptr<Journal> Journal::create(const std::string &Prefix,
                                         const std::string &ProfilePath) {
  std::string Path = Prefix + "XXXXXX";
  int File = mkostemp(Path.data(), O_CLOEXEC);
  std::unique_ptr<Journal> New = map(File, Path);
  if (New)
    ProfilePath.copy(New->Memory, FirstRecord - 1);
  return New;
}

Failure Journal::recover(const std::string &Path) {
  std::unique_ptr<Journal> Left =
      map(open(Path.c_str(), O_RDWR | O_CLOEXEC), Path);
  if (!Left)
    return concat("cannot read '", Path, "', so the profile may lack launches");
  Profile Kernels;
  // A process that outlives launchcheck-run must not add them again.
  Left->addCountsTo(Kernels, /*Take=*/true);
  return Kernels.kernels().empty() ? std::nullopt
                                   : Kernels.mergeInto(Left->Memory);
}

Journal::~Journal() { munmap(Memory, Capacity); }

bool Journal::add(const KernelProfile &K, const Launch &L, bool Refused,
                  const Place &Where) {
  static_assert(std::has_unique_object_representations_v<Record>);
  Record New{0,
             K.StaticShared,
             K.LocalBytes,
             L.DynamicShared,
             L.Grid,
             L.Block,
             L.Cluster.value_or(Extent()),
             K.Capability,
             K.Registers,
             K.LargestBlock,
             Where.Line,
             Where.Column,
             Refused,
             L.Cooperative,
             L.Cluster.has_value(),
             0};
  Bytes.assign(reinterpret_cast<const char *>(&New), sizeof(New));
  Bytes.append(K.Symbol).append(1, '\0').append(Where.File);
  Bytes.resize((Bytes.size() / alignof(Record) + 1) * alignof(Record));
  Record *&Entry = Known[Bytes];
  if (!Entry) {
    if (FirstRecord + Used + Bytes.size() + sizeof(Record) > Capacity)
      return false;
    Entry = static_cast<Record *>(
        std::memcpy(Memory + FirstRecord + Used, Bytes.data(), Bytes.size()));
    __atomic_store_n(&Entry->Size, Bytes.size(), __ATOMIC_RELEASE);
    Used += Bytes.size();
  }
  __atomic_fetch_add(&Entry->Count, 1, __ATOMIC_RELAXED);
  return true;
}

void Journal::addCountsTo(Profile &Out, bool Take) {
  for (size_t At = FirstRecord; At + sizeof(Record) <= Capacity;) {
    auto &R = *reinterpret_cast<Record *>(Memory + At);
    uint32_t Size = __atomic_load_n(&R.Size, __ATOMIC_ACQUIRE);
    if (!Size)
      return;
    const char *Symbol = Memory + At + sizeof(Record);
    if (uint64_t Count =
            Take ? __atomic_exchange_n(&R.Count, 0, __ATOMIC_RELAXED)
                 : __atomic_load_n(&R.Count, __ATOMIC_RELAXED))
      Out.addLaunch({Symbol, R.Capability, R.Registers, R.StaticShared,
                     R.LocalBytes, R.LargestBlock},
                    {R.Grid, R.Block, R.DynamicShared, bool(R.Cooperative),
                     R.HasCluster ? std::optional(R.Cluster) : std::nullopt},
                    R.Refused,
                    {Symbol + std::strlen(Symbol) + 1, R.Line, R.Column},
                    Count);
    At += Size;
  }
}

void Journal::discard() const { unlink(Path.c_str()); }
