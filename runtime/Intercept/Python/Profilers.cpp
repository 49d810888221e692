//===- Profilers.cpp - Leaving CUPTI to a profiler ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Intercept/Python/Profilers.h"
#include "Driver/Imports.h"
#include "Driver/Libraries.h"
#include "Driver/LoadedFiles.h"
#include <atomic>
#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <set>
#include <string>
#include <unistd.h>

using namespace launchcheck;

static std::atomic<void (*)()> Yielder;

static CUptiResult subscribe(CUpti_SubscriberHandle *Out,
                             CUpti_CallbackFunc Callback, void *Data) {
  Yielder.load()();
  return cupti()->cuptiSubscribe(Out, Callback, Data);
}

static CUptiResult subscribeV2(CUpti_SubscriberHandle *Out,
                               CUpti_CallbackFunc Callback, void *Data,
                               void *Record) {
  Yielder.load()();
  return cupti()->cuptiSubscribe_v2(Out, Callback, Data, Record);
}

/// A slot that holds anything but \p Real is for another copy of CUPTI, or is
/// not bound yet.
template <typename Function>
static void redirect(uintptr_t Slot, Function *Real, Function *Ours) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  if (!Real || *reinterpret_cast<Function **>(Slot) != Real)
    return;
  // The slot may be read-only, which this file does not mind.
  if (int Memory = open("/proc/self/mem", O_WRONLY | O_CLOEXEC); Memory >= 0) {
    TEMP_FAILURE_RETRY(
        pwrite(Memory, static_cast<void *>(&Ours), sizeof(Ours), Slot));
    close(Memory);
  }
}

static int redirectFile(dl_phdr_info *File, size_t, void *) {
  // The loader's lock guards it. Importing PyTorch loads a hundred files.
  static auto &Done = *new std::set<std::pair<uintptr_t, std::string>>;
  if (!Done.emplace(File->dlpi_addr, File->dlpi_name).second)
    return 0;
  for (int I = 0; I < File->dlpi_phnum; ++I) {
    if (File->dlpi_phdr[I].p_type != PT_DYNAMIC)
      continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const auto *Dynamic = reinterpret_cast<const Elf64_Dyn *>(
        File->dlpi_addr + File->dlpi_phdr[I].p_vaddr);
    Imports(Dynamic, File->dlpi_addr)
        .forEach([&](const char *Name, const Elf64_Rela &Each) {
          uintptr_t Slot = File->dlpi_addr + Each.r_offset;
          if (!std::strcmp(Name, "cuptiSubscribe"))
            redirect(Slot, cupti()->cuptiSubscribe, subscribe);
          else if (!std::strcmp(Name, "cuptiSubscribe_v2"))
            redirect(Slot, cupti()->cuptiSubscribe_v2, subscribeV2);
        });
  }
  return 0;
}

void launchcheck::expectProfilers(void (*Yield)()) {
  static std::atomic<uint64_t> Generation;
  Yielder = Yield;
  if (uint64_t Now = loaderGeneration(); Generation.exchange(Now) != Now)
    dl_iterate_phdr(redirectFile, nullptr);
}
