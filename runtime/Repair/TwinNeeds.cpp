//===- TwinNeeds.cpp - What a twin needs of the device --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Context.h"
#include "Host/LoadedFiles.h"
#include "Repair/Repair.h"
#include "launchcheck/Rules/Text.h"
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

/// It steps aside only once a new capture can take no harm.
static bool awaitContext(CUcontext Context,
                         std::chrono::milliseconds Patience) {
  const Driver &D = *driver();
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

/// Waits for all the kernels that the driver would wait for. One that does not
/// end in time may be waiting for the launch in hand.
static bool awaitDevice(std::chrono::milliseconds Patience) {
  const Driver &D = *driver();
  CUcontext Context, Popped;
  CUgreenCtx Green = nullptr;
  CUdevice Ordinal;
  D.cuStreamGetGreenCtx(nullptr, &Green);
  if (!Green)
    return !D.cuCtxGetCurrent(&Context) && awaitContext(Context, Patience);
  // A green context shares its modules and stacks with the primary one.
  if (D.cuCtxGetDevice(&Ordinal) ||
      D.cuDevicePrimaryCtxRetain(&Context, Ordinal))
    return false;
  bool IsIdle = false;
  if (!D.cuCtxPushCurrent(Context)) {
    IsIdle = awaitContext(Context, Patience);
    D.cuCtxPopCurrent(&Popped);
  }
  D.cuDevicePrimaryCtxRelease(Ordinal);
  return IsIdle;
}

/// To call a function of the driver, a file needs its name: as an import, or as
/// a string to look up. An interpreter can call any, through libffi.
static bool namesCapture(const dl_phdr_info &File) {
  if (containsAny(File.dlpi_name, {"/libcuda.so", "/libcudart.so",
                                   "/libcupti.so", "/libnvidia-"}))
    return false;
  // Spelt out, the name would be found in our own file.
  std::string Name = concat("StreamBegin", "Capture");
  for (int I = 0; I < File.dlpi_phnum; ++I) {
    const auto &Segment = File.dlpi_phdr[I];
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    auto *Start = reinterpret_cast<char *>(File.dlpi_addr + Segment.p_vaddr);
    if (Segment.p_type == PT_LOAD &&
        (Segment.p_flags & (PF_R | PF_W)) == PF_R &&
        memmem(Start, Segment.p_filesz, Name.data(), Name.size()))
      return true;
  }
  return contains(File.dlpi_name, "/libffi");
}

/// Even in relaxed mode, a question about all of a context's work invalidates
/// each capture that is under way when it is asked.
static bool mayCaptureUnseen() {
  static uint64_t Searched;
  static bool IsNamed;
  if (CountsCaptures)
    return false;
  if (uint64_t Now = loaderGeneration(); std::exchange(Searched, Now) != Now)
    IsNamed = IsNamed || anyLoadedFile(namesCapture);
  return IsNamed;
}

const char *launchcheck::whyNoStack(const Facts &Kernel, const Facts &Twin) {
  size_t Needed = Twin.localBytes(), Limit = 0;
  if (!Needed)
    return nullptr;
  RelaxedCaptureMode Relaxed;
  driver()->cuCtxGetLimit(&Limit, CU_LIMIT_STACK_SIZE);
  // The driver enlarges the stacks once every running kernel has ended.
  if (Needed <= Limit || Kernel.localBytes() > Limit)
    return nullptr;
  if (mayCaptureUnseen())
    return "the twin needs a larger stack, and asking whether the driver can "
           "give one would harm a stream capture; raise cudaLimitStackSize "
           "beforehand, or use launchcheck-run";
  if (Captures > 0 || !awaitDevice(Moment))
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
  StreamStayedBusy = !holdsWithin(Patience(StreamStayedBusy, 30), HasDrained);
  if (StreamStayedBusy)
    return false;
  ContextStayedBusy =
      Captures <= 0 && !awaitDevice(Patience(ContextStayedBusy, 2));
  return !ContextStayedBusy;
}
