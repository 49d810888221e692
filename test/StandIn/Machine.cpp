//===- Machine.cpp - What the stand-in libraries share --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "StandIn.h"

using namespace standin;

static thread_local bool InCallback;

Machine &standin::machine() {
  static Machine &Instance = *new Machine{};
  return Instance;
}

/// Another thread may have held it at the fork. The machine is made here, since
/// a child would wait for ever for a thread that was making it.
[[gnu::constructor]] static void unlockInChild() {
  static std::mutex &Mutex = machine().Mutex;
  pthread_atfork(nullptr, nullptr, [] { new (&Mutex) std::mutex; });
}

int &standin::currentDevice() {
  static thread_local int Device;
  return Device;
}

void standin::notify(CUpti_CallbackDomain Domain, CUpti_CallbackId Id,
                     const void *Parameters, CUresult *Result,
                     const char *Symbol) {
  if (!machine().Enabled[Domain][Id])
    return;
  CUpti_CallbackData Data{Result ? CUPTI_API_EXIT : CUPTI_API_ENTER,
                          "cudaLaunchKernel",
                          Parameters,
                          Result,
                          Symbol,
                          contextOf(currentDevice())};
  Data.contextUid = 1 + machine().Resets * 2 + currentDevice();
  static thread_local uint64_t FromEntry[CUPTI_CB_DOMAIN_SIZE];
  Data.correlationData = &FromEntry[Domain];
  InCallback = true;
  machine().Subscriber.load()(nullptr, Domain, Id, &Data);
  InCallback = false;
}

void standin::requireNoCallback() {
  if (!InCallback)
    return;
  std::fputs("error: the driver was called from a callback\n", stderr);
  std::abort();
}
