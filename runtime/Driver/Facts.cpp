//===- Facts.cpp - What the driver says of devices and kernels ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Facts.h"
#include "Driver/Libraries.h"
#include "Host/LoadedFiles.h"
#include "launchcheck/Rules/Text.h"
#include <map>
#include <utility>

using namespace launchcheck;

static std::optional<Device> queryDevice(CUdevice Ordinal) {
  bool Complete = true;
  auto Get = [&](CUdevice_attribute Attribute) {
    int Value = 0;
    Complete &= !driver()->cuDeviceGetAttribute(&Value, Attribute, Ordinal);
    return uint32_t(Value);
  };
  char Name[256] = "";
  driver()->cuDeviceGetName(Name, sizeof(Name), Ordinal);
  auto D = std::make_optional<Device>();
  D->Name = Name;
  D->Known = true;
  D->Capability = Get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
                  Get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  D->MaxGrid = {Get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
                Get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                Get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)};
  D->MaxBlock = {Get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                 Get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                 Get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)};
  D->MaxThreadsPerBlock = Get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  D->RegistersPerBlock = Get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK);
  D->DefaultSharedPerBlock =
      Get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
  D->MaxSharedPerBlock = std::max<uint64_t>(
      D->DefaultSharedPerBlock,
      Get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN));
  D->Multiprocessors = Get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  D->ThreadsPerMultiprocessor =
      Get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
  D->RegistersPerMultiprocessor =
      Get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR);
  D->SharedPerMultiprocessor =
      Get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
  D->ReservedSharedPerBlock =
      Get(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK);
  return Complete ? D : std::nullopt;
}

const Device *launchcheck::currentDevice() {
  static auto &Devices = *new std::map<CUdevice, std::optional<Device>>;
  CUdevice Ordinal;
  if (!driver() || driver()->cuCtxGetDevice(&Ordinal))
    return nullptr;
  std::optional<Device> &Known = Devices[Ordinal];
  if (!Known)
    Known = queryDevice(Ordinal);
  return Known ? &*Known : nullptr;
}

CUfunction launchcheck::resolveFunction(const Request &R) {
  if (!driver() || !R.Handle)
    return nullptr;
  CUfunction Function = nullptr;
  // The runtime API also takes the driver's handles, which are on the heap.
  // Asking the runtime about one of those would set its last error.
  if (R.usesRuntimeApi() && fileAt(R.Handle)) {
    auto Get = reinterpret_cast<int (*)(CUfunction *, const void *)>(
        R.Site->Owner->GetFuncBySymbol);
    bool IsFound = false;
    stepAside([&] { IsFound = Get && !Get(&Function, R.Handle); });
    return IsFound ? Function : nullptr;
  }
  // CUDA's runtime passes a CUkernel and CuPy a CUfunction, and the getters of
  // each fail on the other.
  void *Handle = const_cast<void *>(R.Handle);
  return driver()->cuKernelGetFunction(&Function, static_cast<CUkernel>(Handle))
             ? static_cast<CUfunction>(Handle)
             : Function;
}

int launchcheck::functionAttribute(CUfunction Function,
                                   CUfunction_attribute Attribute) {
  int Value = 0;
  return driver()->cuFuncGetAttribute(&Value, Attribute, Function) ? 0 : Value;
}

std::optional<Facts> launchcheck::queryFacts(CUfunction Function,
                                             uint32_t BoundHint) {
  Facts F;
  F.Function = Function;
  F.Target = Function ? currentDevice() : nullptr;
  auto Get = [&](CUfunction_attribute Attribute) {
    return uint32_t(functionAttribute(Function, Attribute));
  };
  if (!F.Target)
    return std::nullopt;
  F.MaxThreads = Get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  if (!F.MaxThreads || driver()->cuFuncGetName(&F.Symbol, Function))
    return std::nullopt;

  Kernel &K = F.Resources;
  // CUPTI's activity records round this up, and omit a kernel that never ran.
  K.Registers = Get(CU_FUNC_ATTRIBUTE_NUM_REGS);
  K.StaticShared = Get(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  K.SharedAllowance = Get(AllowanceAttribute);
  if (F.MaxThreads < threadsFittingRegisters(K.Registers, *F.Target) ||
      F.MaxThreads == BoundHint)
    K.LaunchBound = F.MaxThreads;
  if (F.Target->supportsClusters()) {
    K.AllowsNonPortableCluster =
        Get(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED);
    if (uint32_t Width = Get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH))
      K.RequiredCluster = Extent{
          Width, std::max(Get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT), 1U),
          std::max(Get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH), 1U)};
  }
  return F;
}

std::string launchcheck::lastDriverMessage(pthread_t Caller) {
  constexpr size_t MaxLogBytes = 25600;
  std::string Log(MaxLogBytes, '\0');
  size_t Size = Log.size();
  if (!driver() || !driver()->cuLogsDumpToMemory ||
      driver()->cuLogsDumpToMemory(nullptr, Log.data(), &Size, 0))
    return "";
  // A line is "[time][thread][CUDA][level] text". The lines that give a call's
  // reasons are followed by one that starts "Returning".
  std::string Thread = concat('[', Caller, ']');
  std::string Pending, Last;
  for (std::string_view Line : splitList(Log.c_str(), '\n')) {
    size_t Start = Line.find("] ");
    if (Start == Line.npos || !contains(Line.substr(0, Start), Thread))
      continue;
    Line.remove_prefix(Start + 2);
    if (!startsWith(Line, "Returning "))
      Pending += concat(Pending.empty() ? "" : " ", Line);
    // Those are our own questions.
    else if (containsAny(Line, {"cuFuncGet", "cuKernelGet", "cuModuleGet"}))
      Pending.clear();
    else
      Last = std::exchange(Pending, "");
  }
  return Pending.empty() ? Last : Pending;
}

std::string launchcheck::errorName(int Result) {
  const char *Name = nullptr;
  if (!driver() || driver()->cuGetErrorName(CUresult(Result), &Name))
    return concat("error ", Result);
  return Name;
}

bool launchcheck::isSticky(int Result) {
  // CUDA 12.4's header lacks these two.
  constexpr int Contained = 226, TensorMemoryLeak = 721;
  return Result == Contained || Result == TensorMemoryLeak ||
         Result == CUDA_ERROR_MPS_CLIENT_TERMINATED ||
         Result == CUDA_ERROR_EXTERNAL_DEVICE ||
         Result == CUDA_ERROR_ILLEGAL_ADDRESS ||
         Result == CUDA_ERROR_LAUNCH_TIMEOUT || Result == CUDA_ERROR_ASSERT ||
         Result == CUDA_ERROR_ECC_UNCORRECTABLE ||
         (Result >= CUDA_ERROR_HARDWARE_STACK_ERROR &&
          Result <= CUDA_ERROR_LAUNCH_FAILED);
}
