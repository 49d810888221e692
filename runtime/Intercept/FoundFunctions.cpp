//===- FoundFunctions.cpp - The functions that cudart looked up -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Intercept/FoundFunctions.h"
#include "Driver/Lock.h"
#include <map>
#include <string>

using namespace launchcheck;

namespace {
struct Found {
  /// Null if two modules have a function of this name.
  CUfunction Function;
  uint64_t UnloadsBefore;
};

struct Lookups {
  std::map<std::pair<uint32_t, std::string>, Found> ByName;
  uint64_t Unloads = 0;
};
} // namespace

static Lookups &lookups() {
  static auto &All = *new Lookups;
  return All;
}

static thread_local struct {
  unsigned Count;
  CUfunction Last;
} InLaunch;

void launchcheck::beginRuntimeLaunch() { InLaunch = {}; }

void launchcheck::noteFoundFunction(uint32_t Context, const char *Symbol,
                                    CUfunction Function) {
  InLaunch = {InLaunch.Count + 1, Function};
  Lock Guard;
  Lookups &All = lookups();
  Found &Entry =
      All.ByName.try_emplace({Context, Symbol}, Found{Function, All.Unloads})
          .first->second;
  if (Entry.Function != Function)
    Entry.Function = nullptr;
}

void launchcheck::noteUnload() {
  Lock Guard;
  ++lookups().Unloads;
}

CUfunction launchcheck::functionOfRuntimeLaunch(uint32_t Context,
                                                const char *Symbol) {
  if (InLaunch.Count == 1)
    return InLaunch.Last;
  Lock Guard;
  const Lookups &All = lookups();
  auto It = All.ByName.find({Context, Symbol ? Symbol : ""});
  return It != All.ByName.end() && It->second.UnloadsBefore == All.Unloads
             ? It->second.Function
             : nullptr;
}
