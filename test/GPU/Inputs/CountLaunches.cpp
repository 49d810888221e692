//===- CountLaunches.cpp - Counts the launches that CUPTI sees ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cupti.h>
#include <dlfcn.h>
#include <string_view>

static std::atomic<unsigned> Count;

static void CUPTIAPI count(void *, CUpti_CallbackDomain, CUpti_CallbackId,
                           const void *Pointer) {
  const auto &Data = *static_cast<const CUpti_CallbackData *>(Pointer);
  auto Is = [Name = std::string_view(Data.functionName)](const char *Prefix) {
    return Name.rfind(Prefix, 0) == 0;
  };
  Count += Data.callbackSite == CUPTI_API_EXIT && !Is("cuLaunchHostFunc") &&
           (Is("cuLaunch") || Is("cuGraphAddKernelNode") ||
            Is("cuGraphExecKernelNodeSetParams"));
}

extern "C" int InitializeInjection() {
  void *Cupti = nullptr;
  for (const char *Name : {"libcupti.so.13", "libcupti.so.12",
                           "/usr/local/cuda/lib64/libcupti.so"})
    Cupti = Cupti ? Cupti : dlopen(Name, RTLD_NOW);
#define CUPTI(Name) reinterpret_cast<decltype(&(Name))>(dlsym(Cupti, #Name))
  std::atexit([] { std::fprintf(stderr, "CUPTI counted %u\n", Count.load()); });
  CUpti_SubscriberHandle Subscriber;
  return Cupti && !CUPTI(cuptiSubscribe)(&Subscriber, count, nullptr) &&
         !CUPTI(cuptiEnableDomain)(1, Subscriber, CUPTI_CB_DOMAIN_DRIVER_API);
}
