//===- Journal.cpp - Launches that are not in the profile yet -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/Journal.h"
#include "Host/Environment.h"
#include "launchcheck/Rules/Text.h"
#include <atomic>
#include <climits>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace launchcheck;

/// A count's upper bits tell the uses of its slot apart. It is 0 if free.
static constexpr uint64_t OneUse = uint64_t(1) << 48;
static constexpr size_t SlotCount = 8192;

namespace {
struct Slot {
  std::atomic<uint64_t> Key, Count;
};

/// Its symbol and its file follow it, each with a null.
struct Record {
  /// What a flush that is under way has taken from its slot.
  std::atomic<uint64_t> Taken;
  uint32_t Size, SlotIndex;
  Launch Shape;
  uint64_t StaticShared, LocalBytes;
  uint32_t Capability, Registers, LargestBlock, Line, Column;
  bool Refused;
};

struct Table {
  char ProfilePath[PATH_MAX];
  Slot Slots[SlotCount];
  std::atomic<size_t> Used;
  /// Too few records fit to fill the slots.
  alignas(Record) char Records[SlotCount * sizeof(Record) - 1];
};
} // namespace

/// Once it is mapped it stays where it is, since valid launches read it.
static std::atomic<Table *> Own;
static char OwnPath[PATH_MAX];
static bool IsOpen;

/// With no \p File, the memory is this process's. It closes the file, since a
/// program may close and reuse any descriptor.
static Table *map(int File, Table *At) {
  // With the space reserved, a full disk cannot fault a later store.
  void *Memory =
      File >= 0 && posix_fallocate(File, 0, sizeof(Table))
          ? MAP_FAILED
          : mmap(At, sizeof(Table), PROT_READ | PROT_WRITE,
                 (File < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED) |
                     (At ? MAP_FIXED : 0),
                 File, 0);
  if (File >= 0)
    close(File);
  return Memory == MAP_FAILED ? nullptr : static_cast<Table *>(Memory);
}

static Table *openOwn() {
  std::string Folder = environment::get(environment::Journals);
  std::snprintf(OwnPath, sizeof(OwnPath), "%s/XXXXXX", Folder.c_str());
  int File = Folder.empty() ? -1 : mkostemp(OwnPath, O_CLOEXEC);
  if (Table *Shared = File < 0 ? nullptr : map(File, Own))
    return Shared;
  *OwnPath = 0;
  return map(-1, Own);
}

/// The slot that has \p Key, or else a free one, and its count.
static std::pair<Slot *, uint64_t> find(Table &T, uint64_t Key) {
  for (size_t Index = Key;; ++Index) {
    Slot &S = T.Slots[Index % SlotCount];
    if (uint64_t Count = S.Count; !Count || S.Key == Key)
      return {&S, Count};
  }
}

[[gnu::hot]] bool journal::countAgain(uint64_t Key) {
  for (Table *T = Own; T;) {
    auto [S, Count] = find(*T, Key);
    if (!Count || S->Count.compare_exchange_weak(Count, Count + 1))
      return Count;
  }
  return false;
}

/// \p Take gives a record's count.
template <typename Taker> static Profile read(Table &T, Taker Take) {
  Profile Kernels;
  for (size_t At = 0; At < T.Used;) {
    auto &R = *reinterpret_cast<Record *>(T.Records + At);
    const char *Symbol = reinterpret_cast<char *>(&R + 1);
    if (uint64_t Count = Take(R, T.Slots[R.SlotIndex].Count))
      Kernels.addLaunch({Symbol, R.Capability, R.Registers, R.StaticShared,
                         R.LocalBytes, R.LargestBlock},
                        R.Shape, R.Refused,
                        {std::strchr(Symbol, 0) + 1, R.Line, R.Column}, Count);
    At += R.Size;
  }
  return Kernels;
}

Failure journal::flush(const std::string &ProfilePath) {
  Table *T = Own;
  if (!T)
    return Profile().mergeInto(ProfilePath);
  // The merge may wait for a lock, and the process may be killed meanwhile.
  Failure Result = read(*T, [](Record &R, std::atomic<uint64_t> &Count) {
                     return R.Taken = Count.exchange(0) % OneUse;
                   }).mergeInto(ProfilePath);
  T->Used = 0;
  return Result;
}

Failure journal::add(const std::string &ProfilePath, uint64_t Key,
                     const KernelProfile &K, const Launch &L, bool Refused,
                     const Place &Where) {
  static uint64_t Use;
  if (countAgain(Key))
    return std::nullopt;
  if (Table *New = IsOpen ? nullptr : openOwn()) {
    Own = New;
    IsOpen = true;
  }
  std::string Names = K.Symbol + '\0' + Where.File + '\0';
  size_t Size = (sizeof(Record) + Names.size() + 7) / 8 * 8;
  if (!IsOpen || Size > sizeof(Table::Records))
    return "there is no memory to count a launch for the profile";
  Table &T = *Own;
  Failure Result =
      T.Used + Size > sizeof(T.Records) ? flush(ProfilePath) : Failure();
  if (!T.Used)
    std::snprintf(T.ProfilePath, PATH_MAX, "%s", ProfilePath.c_str());
  Slot *S = find(T, Key).first;
  auto *R = new (T.Records + T.Used) Record{0,
                                            uint32_t(Size),
                                            uint32_t(S - T.Slots),
                                            L,
                                            K.StaticShared,
                                            K.LocalBytes,
                                            K.Capability,
                                            K.Registers,
                                            K.LargestBlock,
                                            Where.Line,
                                            Where.Column,
                                            Refused};
  Names.copy(reinterpret_cast<char *>(R + 1), Names.size());
  S->Key = Key;
  S->Count = (Use += OneUse) + 1;
  T.Used += Size;
  return Result;
}

bool journal::isUsed() { return IsOpen; }

bool journal::outlivesProcess() { return *OwnPath; }

void journal::removeFile() {
  unlink(OwnPath);
  *OwnPath = 0;
}

void journal::startAnew() {
  IsOpen = false;
  *OwnPath = 0;
  if (Own)
    Own = map(-1, Own);
}

Failure journal::recover(const std::string &Path) {
  int File = open(Path.c_str(), O_RDWR | O_CLOEXEC);
  Table *Left = File < 0 ? nullptr : map(File, nullptr);
  if (!Left)
    return concat("cannot read '", Path, "', so the profile may lack launches");
  // A process that outlives launchcheck-run must not add them again.
  Profile Kernels = read(*Left, [](Record &R, std::atomic<uint64_t> &Count) {
    return R.Taken.exchange(0) + Count.fetch_and(-OneUse) % OneUse;
  });
  Failure Result = Kernels.kernels().empty()
                       ? Failure()
                       : Kernels.mergeInto(Left->ProfilePath);
  munmap(Left, sizeof(Table));
  return Result;
}
