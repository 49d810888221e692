//===- TwinNeeds.cpp - What a twin needs of the device --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Repair/TwinNeeds.h"
#include "Driver/Libraries.h"
#include "launchcheck/Rules/Check.h"
#include "launchcheck/Rules/TwinShape.h"
#include <thread>

using namespace launchcheck;

bool launchcheck::keepsResidency(const Launch &L, const Facts &Kernel,
                                 const Facts &Twin, CUmodule Module) {
  auto IsMarked = [&](std::string_view Suffix) {
    CUdeviceptr Address;
    size_t Size;
    return !driver()->cuModuleGetGlobal(
        &Address, &Size, Module,
        std::string(Twin.Symbol).append(Suffix).c_str());
  };
  if (IsMarked(suffix::Independent))
    return true;
  auto Resident = [&](const Facts &F) {
    int Blocks = 0;
    if (volume(L.Block) <= F.MaxThreads)
      driver()->cuOccupancyMaxActiveBlocksPerMultiprocessor(
          &Blocks, F.Function, volume(L.Block), L.DynamicShared);
    return uint32_t(Blocks);
  };
  const Device &D = *Kernel.Target;
  uint32_t OfTwin = Resident(Twin), Expected = Resident(Kernel);
  // An older object does not say whether its blocks wait. It keeps its
  // corrections, but for a grid that its kernel would have held all at once.
  if (!IsMarked(suffix::Waiting) &&
      volume(L.Grid) > uint64_t(Expected) * D.Multiprocessors)
    return true;
  // A kernel that cannot run this block sets no bound but the device's.
  if (!Expected)
    Expected = residentBlocks(L, {0, Kernel.Resources.StaticShared}, D)
                   .value_or(UINT32_MAX);
  return OfTwin >= Expected ||
         volume(L.Grid) <= uint64_t(OfTwin) * D.Multiprocessors;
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
