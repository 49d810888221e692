//===- StandIn.h - A machine that runs no kernels -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One library stands in for libcuda, libcudart and libcupti. It reads kernels
// from the PTX in a program, and answers launches as a driver would.
//
//   STANDIN_TRACE     print each launch that is accepted
//   STANDIN_FAIL=N    answer every launch with the error N
//   STANDIN_CUDA12    cudart refuses a bad grid or block by itself
//   STANDIN_RUNNING   some kernel never ends
//   STANDIN_BUSY      another tool holds CUPTI
//
// A kernel with "Regs200" in its name has 200 registers. With "TwinNeeds64"
// its twins have 64, and with "TwinStack2000" they have 2000 bytes of stack.
// Device 0 is an H200, and device 1 has the shared memory of sm_89.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TEST_STANDIN_STANDIN_H
#define LAUNCHCHECK_TEST_STANDIN_STANDIN_H

#include "Verdict.h"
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
  /// CUDA 12 asks the driver for a function at its first launch.
  bool WasLaunched = false;
};

struct CUmod_st {
  std::map<std::string, CUfunc_st> Functions;
  std::map<std::string, std::string> Strings;
};

namespace standin {

struct Machine {
  std::mutex Mutex;
  std::map<const void *, CUfunction> Stubs;
  unsigned long long Resets = 0;
};

Machine &machine();
int &currentDevice();
/// Loads the library in CUDA_INJECTION64_PATH, the first time.
void start();
CUmod_st *loadModule(const std::string &Ptx);

/// Tells CUPTI's subscriber of a call, at its entry if \p Result is null.
void notify(CUpti_CallbackDomain Domain, CUpti_CallbackId Id,
            const void *Parameters, CUresult *Result,
            const char *Symbol = nullptr);

} // namespace standin

#endif // LAUNCHCHECK_TEST_STANDIN_STANDIN_H
