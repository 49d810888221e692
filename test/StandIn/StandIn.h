//===- StandIn.h - A machine that runs no kernels -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These libraries stand in for libcuda, libcudart and libcupti. They read kernels
// from the PTX in a program, and answer launches as a driver would.
//
//   STANDIN_TRACE     print each launch that is accepted, and each twin's load
//   STANDIN_ARGUMENT  print the first argument of each twin
//   STANDIN_DRIVER=N  the driver is for this version of CUDA
//   STANDIN_FAIL=N    answer every launch with the error N
//   STANDIN_CUDA12    cudart refuses a bad grid or block by itself
//   STANDIN_RUNNING   some kernel never ends
//   STANDIN_GREEN     each context is a green one, with 16 multiprocessors
//   STANDIN_ASSERT    launches block, and each kernel that runs fails an assert
//   STANDIN_BUSY      another tool holds CUPTI
//
// A kernel with "Regs200" in its name has 200 registers. With "TwinNeeds64"
// its twins have 64, and with "TwinStack2000" they have 2000 bytes of stack.
// Device 0 is an H200, and device 1 has the shared memory of sm_89. The stream
// 0x100 is device 0's, and 0x101 is device 1's.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TEST_STANDIN_STANDIN_H
#define LAUNCHCHECK_TEST_STANDIN_STANDIN_H

#include "Verdict.h"
#include <atomic>
#include <cupti_callbacks.h>
#include <cupti_driver_cbid.h>
#include <map>
#include <mutex>
#include <vector>

struct CUfunc_st {
  std::string Name;
  CUmodule Module;
  size_t Parameters;
  standin::Function Resources;
  /// By context, where it is not the default.
  std::map<unsigned long long, unsigned> Allowances;
  unsigned StackBytes = 0;
  /// What cuFuncSetBlockShape was given.
  CUlaunchConfig Preset = {};
};

struct CUmod_st {
  std::map<std::string, CUfunc_st> Functions;
  /// Each variable, with its bytes if it is a string.
  std::map<std::string, std::string> Strings;
  unsigned Target = 0;
};

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define EXPORT extern "C" __attribute__((visibility("default")))

#pragma GCC visibility push(default)
namespace standin {

struct Machine {
  std::mutex Mutex;
  char Contexts[2];
  std::atomic<unsigned long long> Resets = 0;
  std::atomic<CUpti_CallbackFunc> Subscriber = nullptr;
  std::atomic<bool> Enabled[CUPTI_CB_DOMAIN_SIZE][CUPTI_DRIVER_TRACE_CBID_SIZE];
};

Machine &machine();
int &currentDevice();
inline CUcontext contextOf(int Device) {
  return reinterpret_cast<CUcontext>(&machine().Contexts[Device]);
}
Function resourcesOf(CUfunction F);

/// Tells CUPTI's subscriber of a call, at its entry if \p Result is null. A
/// call to the driver from within the callback ends the program.
void notify(CUpti_CallbackDomain Domain, CUpti_CallbackId Id,
            const void *Parameters, CUresult *Result,
            const char *Symbol = nullptr);
void requireNoCallback();

template <typename T, typename U> CUresult give(T *Out, U Value) {
  requireNoCallback();
  *Out = Value;
  return CUDA_SUCCESS;
}

/// Calls \p Work as a driver function that CUPTI can watch.
template <typename Parameters, typename Body>
CUresult traced(CUpti_CallbackId Id, Parameters Values, Body Work) {
  const auto *Shown = static_cast<const void *>(&Values);
  notify(CUPTI_CB_DOMAIN_DRIVER_API, Id, Shown, nullptr);
  CUresult Result = Work();
  notify(CUPTI_CB_DOMAIN_DRIVER_API, Id, Shown, &Result);
  return Result;
}

inline thread_local bool HasRefusedInCapture;

} // namespace standin
#pragma GCC visibility pop

#endif // LAUNCHCHECK_TEST_STANDIN_STANDIN_H
