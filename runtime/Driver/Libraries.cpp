//===- Libraries.cpp - The driver and CUPTI, loaded on demand -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Libraries.h"
#include "Driver/Once.h"
#include "launchcheck/Rules/Text.h"
#include <cstdlib>
#include <dlfcn.h>

using namespace launchcheck;

template <typename Function>
static bool resolve(void *Library, const char *Name, Function &F) {
  F = reinterpret_cast<Function>(dlsym(Library, Name));
  return F;
}

// The extra expansion picks up the versioned names that cuda.h defines.
#define STRINGIFY(Name) #Name
#define RESOLVE(Name) Complete &= resolve(Library, STRINGIFY(Name), Table.Name);

[[gnu::noinline]] static const Driver *loadDriver() {
  Driver Table;
  void *Library = dlopen("libcuda.so.1", RTLD_LAZY);
  if (!Library)
    return nullptr;
  bool Complete = true;
  LAUNCHCHECK_DRIVER_FUNCTIONS(RESOLVE)
  resolve(Library, "cuCtxRecordEvent", Table.cuCtxRecordEvent);
  resolve(Library, "cuLogsDumpToMemory", Table.cuLogsDumpToMemory);
  return Complete ? new Driver(Table) : nullptr;
}

static void *openCupti() {
  const char *Variable = std::getenv("CUDA_HOME");
  std::string Home = Variable ? Variable : "/usr/local/cuda";
  std::vector<const char *> Names = {"libcupti.so.13", "libcupti.so.12"};
  // CUPTI 13 loads with an older driver too, and then cannot start.
  constexpr int Cuda13 = 13000;
  if (int Version = 0;
      driver() && !driver()->cuDriverGetVersion(&Version) && Version < Cuda13)
    Names.erase(Names.begin());
  // Two copies of CUPTI in one process would not know of each other.
  for (const char *Name : Names)
    if (void *Library = dlopen(Name, RTLD_LAZY | RTLD_NOLOAD))
      return Library;
  for (const std::string &Folder :
       {std::string(), Home + "/lib64/", Home + "/lib/",
        Home + "/extras/CUPTI/lib64/"})
    for (const char *Name : Names)
      if (void *Library = dlopen((Folder + Name).c_str(), RTLD_LAZY))
        return Library;
  return nullptr;
}

static const Cupti *loadCupti() {
  Cupti Table;
  void *Library = openCupti();
  if (!Library)
    return nullptr;
  bool Complete = true;
  LAUNCHCHECK_CUPTI_FUNCTIONS(RESOLVE)
  return Complete ? new Cupti(Table) : nullptr;
}

[[gnu::hot]] const Driver *launchcheck::driver() { return once<loadDriver>(); }

const Cupti *launchcheck::cupti() { return once<loadCupti>(); }
