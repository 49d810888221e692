//===- TwinNeeds.cpp - What a twin needs of the device --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Repair/TwinNeeds.h"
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

static bool isCapturing(CUstream Stream) {
  CUstreamCaptureStatus Status;
  return driver()->cuStreamIsCapturing(Stream, &Status) ||
         Status != CU_STREAM_CAPTURE_STATUS_NONE;
}

/// Whether all the context's work ends within a moment. What does not may be
/// waiting for the launch in hand.
static bool becomesIdle() {
  const Driver &D = *driver();
  CUcontext Context;
  CUevent Done;
  if (!D.cuCtxRecordEvent || D.cuCtxGetCurrent(&Context) ||
      D.cuEventCreate(&Done, CU_EVENT_DISABLE_TIMING))
    return false;
  constexpr int MostMilliseconds = 100;
  bool IsIdle = false;
  if (!D.cuCtxRecordEvent(Context, Done))
    for (int Waited = 0; Waited < MostMilliseconds && !IsIdle; ++Waited) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      IsIdle = !D.cuEventQuery(Done);
    }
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
         (!isCapturing(Stream) && !isCapturing(CU_STREAM_LEGACY) &&
          becomesIdle());
}
