//===- TwinNeeds.cpp - What a twin needs of the device --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Repair/TwinNeeds.h"
#include "Driver/Captures.h"
#include "Driver/Context.h"
#include "Driver/Libraries.h"
#include "Repair/Plan.h"
#include <future>
#include <thread>

using namespace launchcheck;

bool launchcheck::hasResidencyFor(const Request &R, const Facts &Kernel,
                                  const Facts &Twin) {
  const Launch &L = R.Shape;
  auto Resident = [&](const Facts &F) {
    int Blocks = 0;
    if (volume(L.Block) <= F.MaxThreads)
      driver()->cuOccupancyMaxActiveBlocksPerMultiprocessor(
          &Blocks, F.Function, volume(L.Block), L.DynamicShared);
    return uint32_t(Blocks);
  };
  return keepsResidency(L, Kernel, Resident(Kernel), Resident(Twin),
                        multiprocessorsOf(R.driverStream()));
}

template <typename Test>
static bool holdsWithin(std::chrono::milliseconds Patience, Test Holds) {
  auto Deadline = std::chrono::steady_clock::now() + Patience;
  while (!Holds()) {
    if (std::chrono::steady_clock::now() > Deadline)
      return false;
    nap();
  }
  return true;
}

static constexpr std::chrono::milliseconds Moment(100);

/// A driver for CUDA 12.4 can only be asked to wait, with no limit.
static bool synchronizesWithin(std::chrono::milliseconds Patience,
                               CUcontext Context) {
  // For each context, one thread at most is left waiting for a kernel that does
  // not end.
  static auto &Waiting = *new std::map<CUcontext, std::shared_future<bool>>;
  std::shared_future<bool> &Last = Waiting[Context];
  auto Ends = [&] {
    return Last.wait_for(Patience) == std::future_status::ready;
  };
  if (Last.valid() && !Ends())
    return false;
  std::packaged_task<bool()> Wait([=] {
    return !driver()->cuCtxPushCurrent(Context) &&
           !driver()->cuCtxSynchronize();
  });
  Last = Wait.get_future();
  std::thread(std::move(Wait)).detach();
  return Ends() && Last.get();
}

namespace {
enum class Activity { Idle, Busy, Capturing };
} // namespace

/// It steps aside only once a new capture can take no harm.
static Activity awaitContext(CUcontext Context,
                             std::chrono::milliseconds Patience) {
  const Driver &D = *driver();
  CUevent Done;
  bool IsIdle = false;
  if (!D.cuCtxRecordEvent) {
    IsIdle = synchronizesWithin(Patience, Context);
  } else if (!D.cuEventCreate(&Done, CU_EVENT_DISABLE_TIMING)) {
    CUresult Result = D.cuCtxRecordEvent(Context, Done);
    IsIdle =
        !Result && holdsWithin(Patience, [&] { return !D.cuEventQuery(Done); });
    D.cuEventDestroy(Done);
  }
  return IsIdle ? Activity::Idle : Activity::Busy;
}

/// Waits for all the kernels that the driver would wait for. One that does not
/// end in time may be waiting for the launch in hand.
static Activity awaitDevice(std::chrono::milliseconds Patience) {
  const Driver &D = *driver();
  if (Captures > 0)
    return Activity::Capturing;
  CUcontext Context;
  CUgreenCtx Green = nullptr;
  CUdevice Ordinal;
  D.cuStreamGetGreenCtx(nullptr, &Green);
  if (!Green)
    return D.cuCtxGetCurrent(&Context) ? Activity::Busy
                                       : awaitContext(Context, Patience);
  // A green context shares its modules and stacks with the primary one.
  if (D.cuCtxGetDevice(&Ordinal) ||
      D.cuDevicePrimaryCtxRetain(&Context, Ordinal))
    return Activity::Busy;
  Activity Found = Activity::Busy;
  if (CUcontext Popped; !D.cuCtxPushCurrent(Context)) {
    Found = awaitContext(Context, Patience);
    D.cuCtxPopCurrent(&Popped);
  }
  D.cuDevicePrimaryCtxRelease(Ordinal);
  return Found;
}

const char *launchcheck::whyNoStack(const Facts &Kernel, const Facts &Twin) {
  auto BytesOf = [](const Facts &F) -> size_t {
    return functionAttribute(F.Function, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  };
  size_t Needed = BytesOf(Twin), Limit = 0;
  if (!Needed)
    return nullptr;
  RelaxedCaptureMode Relaxed;
  driver()->cuCtxGetLimit(&Limit, CU_LIMIT_STACK_SIZE);
  // The driver enlarges the stacks once every running kernel has ended.
  if (Needed <= Limit || BytesOf(Kernel) > Limit)
    return nullptr;
  if (mayCaptureUnseen())
    return "the twin needs a larger stack, and asking whether the driver can "
           "give one would harm a stream capture; raise cudaLimitStackSize "
           "beforehand, or use launchcheck-run";
  if (awaitDevice(Moment) != Activity::Idle)
    return "the twin needs a larger stack, which the driver cannot give while "
           "other work runs or is captured; raise cudaLimitStackSize "
           "beforehand";
  return nullptr;
}

bool launchcheck::mayLoadModule(CUstream Stream) {
  // Beside a kernel that never ends, only the first launch waits for long.
  static bool StreamStayedBusy, ContextStayedBusy;
  auto Patience = [](bool StayedBusy,
                     int Seconds) -> std::chrono::milliseconds {
    return StayedBusy ? Moment : std::chrono::seconds(Seconds);
  };
  RelaxedCaptureMode Relaxed;
  // The stream's own work comes before the launch, so it cannot be waiting for
  // it, however long it takes. It could still be waiting for this thread.
  auto HasDrained = [&] {
    return Captures > 0 ||
           driver()->cuStreamQuery(Stream) != CUDA_ERROR_NOT_READY;
  };
  bool IsBusy = !holdsWithin(Patience(StreamStayedBusy, 30), HasDrained);
  StreamStayedBusy = IsBusy;
  if (IsBusy)
    return false;
  IsBusy = awaitDevice(Patience(ContextStayedBusy, 2)) == Activity::Busy;
  ContextStayedBusy = IsBusy;
  return !IsBusy;
}
