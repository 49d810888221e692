//===- TwinNeeds.cpp - What a twin needs of the device --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Repair/TwinNeeds.h"
#include "Driver/Context.h"
#include "Driver/Libraries.h"
#include "Repair/Plan.h"
#include <thread>

using namespace launchcheck;

bool launchcheck::hasResidencyFor(const Launch &L, const Facts &Kernel,
                                  const Facts &Twin, Waiting Waits) {
  auto Resident = [&](const Facts &F) {
    int Blocks = 0;
    if (volume(L.Block) <= F.MaxThreads)
      driver()->cuOccupancyMaxActiveBlocksPerMultiprocessor(
          &Blocks, F.Function, volume(L.Block), L.DynamicShared);
    return uint32_t(Blocks);
  };
  return Waits == Waiting::Never ||
         keepsResidency(L, Kernel, Waits, Resident(Kernel), Resident(Twin));
}

template <typename Test>
static bool holdsWithin(std::chrono::milliseconds Patience, Test Holds) {
  auto Deadline = std::chrono::steady_clock::now() + Patience;
  while (!Holds()) {
    if (std::chrono::steady_clock::now() > Deadline)
      return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

static constexpr std::chrono::milliseconds Moment(100);

/// A driver for CUDA 12.4 can only be asked to wait, with no limit.
static bool synchronizesWithin(std::chrono::milliseconds Patience,
                               CUcontext Context) {
  // One thread at most is left waiting for a kernel that does not end.
  static std::atomic<bool> IsWaiting;
  if (!holdsWithin(Patience, [] { return !IsWaiting.exchange(true); }))
    return false;
  auto IsIdle = std::make_shared<std::atomic<bool>>();
  std::thread([=] {
    *IsIdle =
        !driver()->cuCtxPushCurrent(Context) && !driver()->cuCtxSynchronize();
    IsWaiting = false;
  }).detach();
  return holdsWithin(Patience, [&] { return IsIdle->load(); });
}

/// Whether all the context's work ends in time. What does not may be waiting
/// for the launch in hand.
static bool becomesIdle(std::chrono::milliseconds Patience) {
  const Driver &D = *driver();
  CUcontext Context;
  if (D.cuCtxGetCurrent(&Context))
    return false;
  if (!D.cuCtxRecordEvent)
    return synchronizesWithin(Patience, Context);
  CUevent Done;
  if (D.cuEventCreate(&Done, CU_EVENT_DISABLE_TIMING))
    return false;
  bool IsIdle = !D.cuCtxRecordEvent(Context, Done) &&
                holdsWithin(Patience, [&] { return !D.cuEventQuery(Done); });
  D.cuEventDestroy(Done);
  return IsIdle;
}

bool launchcheck::hasStackFor(const Facts &Kernel, const Facts &Twin,
                              CUstream Stream) {
  auto BytesOf = [](const Facts &F) -> size_t {
    return functionAttribute(F.Function, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  };
  size_t Needed = BytesOf(Twin), Limit = 0;
  if (Needed)
    driver()->cuCtxGetLimit(&Limit, CU_LIMIT_STACK_SIZE);
  // The driver enlarges the stacks once every running kernel has ended. The
  // legacy stream shows the captures of all streams that block.
  return Needed <= Limit || BytesOf(Kernel) > Limit ||
         (Captures <= 0 && !isCapturing(Stream) &&
          !isCapturing(CU_STREAM_LEGACY) && becomesIdle(Moment));
}

bool launchcheck::mayLoadModule(CUstream Stream) {
  // Asking would invalidate a capture.
  if (Captures > 0)
    return true;
  // Beside a kernel that never ends, only the first launch waits for long.
  static std::atomic<bool> StreamStayedBusy, ContextStayedBusy;
  auto Patience = [](bool StayedBusy,
                     int Seconds) -> std::chrono::milliseconds {
    return StayedBusy ? Moment : std::chrono::seconds(Seconds);
  };
  // The stream's own work comes before the launch, so it cannot be waiting for
  // it, however long it takes. It could still be waiting for this thread.
  auto HasDrained = [&] {
    return Captures > 0 ||
           driver()->cuStreamQuery(Stream) != CUDA_ERROR_NOT_READY;
  };
  bool IsIdle = holdsWithin(Patience(StreamStayedBusy, 30), HasDrained);
  StreamStayedBusy = !IsIdle;
  if (!IsIdle || Captures > 0)
    return IsIdle;
  IsIdle = becomesIdle(Patience(ContextStayedBusy, 2));
  ContextStayedBusy = !IsIdle;
  return IsIdle;
}
