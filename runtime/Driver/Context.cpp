//===- Context.cpp - The context that a launch runs in --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Context.h"
#include <thread>

using namespace launchcheck;

/// Such a stream is the current context's, and a question about it can harm a
/// capture.
static bool isDefault(CUstream Stream) {
  return !Stream || Stream == CU_STREAM_LEGACY ||
         Stream == CU_STREAM_PER_THREAD;
}

/// Null stands for the current one.
static CUcontext contextOf(const Request &R) {
  CUcontext Context = R.Context;
  if (!Context && !isDefault(R.Stream) && !R.usesRuntimeApi() &&
      driver()->cuStreamGetCtx(R.Stream, &Context))
    return nullptr;
  return Context;
}

static uint64_t idOf(CUcontext Context) {
  unsigned long long Id = 0;
  return driver()->cuCtxGetId(Context, &Id) ? NoContext : Id;
}

[[gnu::hot]] uint64_t launchcheck::contextId(const Request &R) {
  return idOf(contextOf(R));
}
uint64_t launchcheck::currentContextId() { return idOf(nullptr); }

uint32_t launchcheck::multiprocessorsOf(CUstream Stream) {
  CUcontext Context = nullptr;
  CUdevResource Resource;
  if ((isDefault(Stream) ? driver()->cuCtxGetCurrent(&Context)
                         : driver()->cuStreamGetCtx(Stream, &Context)) ||
      driver()->cuCtxGetDevResource(Context, &Resource,
                                    CU_DEV_RESOURCE_TYPE_SM))
    return 0;
  return Resource.sm.smCount;
}

ContextScope::ContextScope(const Request &R) {
  CUcontext Wanted = driver() ? contextOf(R) : nullptr, Current = nullptr;
  HasPushed = Wanted && !driver()->cuCtxGetCurrent(&Current) &&
              Current != Wanted && !driver()->cuCtxPushCurrent(Wanted);
}

ContextScope::~ContextScope() {
  if (CUcontext Popped; HasPushed)
    driver()->cuCtxPopCurrent(&Popped);
}

void launchcheck::askDriver(const Request &R, Callback<void> Ask) {
  auto InContext = [&] {
    ContextScope Scope(R);
    Ask();
  };
  if (R.IsInCallback)
    stepAside([&] { std::thread([&] { slowPath(InContext); }).join(); });
  else
    InContext();
}
